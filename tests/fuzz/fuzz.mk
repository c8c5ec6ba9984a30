# make test-sanitized and make fuzz. See tests/fuzz/README.md.

SANITIZE = -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
test-sanitized fuzz-%: export LSAN_OPTIONS = suppressions=$(CURDIR)/tests/fuzz/leaks.txt:print_suppressions=0

# With all their checks, the kernels would take many minutes to compile if they were inlined.
# A finding aborts, since the sanitizers' own exit code is that of a bad scene.
# gcc 12's leak check can crash on the thread-local data of a library that was loaded by name.
# The program looks for the scene library in ../examples.
test-sanitized:
	@mkdir -p $(BUILD) && ln -sfn $(CURDIR)/examples $(BUILD)/examples
	@ASAN_OPTIONS=abort_on_error=1:allocator_may_return_null=1:intercept_tls_get_addr=0 \
	    UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1 \
	    $(MAKE) BUILD=$(BUILD)/sanitized NVCC= OPTIMIZE= CFLAGS='-O1 -g1 -Dalways_inline= $(SANITIZE)' test

FUZZ_FORMATS ?= scn obj mtl ply stl xyz checkpoint gltf fbx dae 3mf model \
                png jpg webp tif bmp tga hdr pfm exr gz ies json pbrt xml serialized
FUZZ_SECONDS ?= 600

FUZZER_CFLAGS = -O1 -g $(SANITIZE) -fsanitize=fuzzer-no-link -include tests/fuzz/small_limits.h
FUZZER_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/fuzz/*.c)) \
                  $(filter-out $(addprefix $(BUILD)/src/,device/% render/% job/% api/%),$(OBJECTS))

$(BUILD)/fuzzer: $(FUZZER_OBJECTS)
	$(call step,link,$@) $(LINK) -fsanitize=fuzzer -Wl,--wrap=path_join,--wrap=contents_read \
	    -Wl,--wrap=memory_capacity -o $@ $^ $(LIBS) -lzip

fuzzer:
	@.ci/install clang libclang-rt-dev libomp-dev llvm
	@$(MAKE) BUILD=$(BUILD)/fuzz NVCC= CC=clang CFLAGS='$(FUZZER_CFLAGS)' $(BUILD)/fuzz/fuzzer

fuzz: $(FUZZ_FORMATS:%=fuzz-%)

fuzz-%: fuzzer
	@tests/fuzz/run.sh $(BUILD)/fuzz $* -max_total_time=$(FUZZ_SECONDS)

.PHONY: test-sanitized fuzzer fuzz
-include $(patsubst %.c,$(BUILD)/%.d,$(wildcard tests/fuzz/*.c))
