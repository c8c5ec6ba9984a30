# make         builds build/render and build/librender.so
# make deps    installs the system packages that are missing; `make deps test` is one command
# make demo    renders an example
# make test    runs the tests, which need no GPU
# make test-sanitized                  runs them under ASan and UBSan
# make test-package, make test-farm    test what is installed, and rendering under Slurm
# make install, make uninstall         take PREFIX (/usr/local) and DESTDIR
# make dist    builds a tarball that runs wherever it is unpacked
# make wheel   builds the Python package likewise; see src/python/README.md
# make test-python, make test-wheel    test that package, and installing it
# make bench   measures speed and error; see tests/bench/README.md
# make fuzz    feeds the readers damaged files; see tests/fuzz/README.md
# make lint    checks the sources, scripts and manual
# make clean
#
# Settings, as in `make CUDA_ARCHS=90`. Changing one rebuilds what it affects.
#   NVCC         the CUDA compiler; empty builds the CPU back end alone
#   CUDA_ARCHS   the cards to compile for: those present, else 90; for a tarball or wheel, all
#   CPU_FLAGS    the processors to compile for; empty runs on any, but more slowly
#   ASSIMP       assimp's major version; empty builds without FBX and COLLADA
#   CFLAGS, NVCCFLAGS, LDFLAGS, BUILD (the folder), WERROR=1, V=1 (shows the commands)

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif

# `deps` and `clean` change what make finds as it starts, so each goal gets a make of its own.
ifneq ($(and $(filter deps clean,$(MAKECMDGOALS)),$(word 2,$(MAKECMDGOALS))),)

.PHONY: $(MAKECMDGOALS) in-order
$(MAKECMDGOALS): in-order
	@:
in-order:
	@for goal in $(MAKECMDGOALS); do $(MAKE) $$goal || exit; done

else

BUILD ?= build
CFLAGS ?= -O2 -g
NVCCFLAGS ?= -O3
NVCC ?= $(shell command -v nvcc)
# Kernels call fmaf, which is a slow library call on x86-64 before level 3.
CPU_FLAGS ?= $(if $(filter x86_64,$(shell uname -m)),-march=x86-64-v3)

DEBIAN_PACKAGES = gcc libc6-dev pkg-config flex bison libopenexr-dev libdeflate-dev \
                  libjpeg-dev libwebp-dev libtiff-dev libstb-dev zlib1g-dev \
                  libassimp-dev libcriterion-dev locales $(if $(NVCC),g++)
LIBRARIES = OpenEXR libdeflate libjpeg libwebp libtiff-4 jansson libzip expat stb
LIBRARY_FLAGS := $(shell pkg-config --cflags-only-I --libs $(LIBRARIES) 2>/dev/null)
soname_of = $(shell objdump -p $$(pkg-config --variable=libdir $1 2>/dev/null)/lib$2.so 2>/dev/null | \
                    sed -n 's/ *SONAME *//p')
# These are loaded by name when an image needs them, so building needs only their headers.
JPEG_SONAME := $(call soname_of,libjpeg,jpeg)
WEBP_SONAME := $(call soname_of,libwebp,webp)
TIFF_SONAME := $(call soname_of,libtiff-4,tiff)
SONAME_FLAGS = $(foreach name,JPEG_SONAME WEBP_SONAME TIFF_SONAME,-D$(name)=\"$($(name))\")
# assimp is loaded as the program runs, so building needs only its headers and version.
ASSIMP ?= $(firstword $(subst ., ,$(shell pkg-config --modversion assimp 2>/dev/null)))
ASSIMP_FLAGS := $(if $(ASSIMP),-DASSIMP_MAJOR=\"$(ASSIMP)\" $(shell pkg-config --cflags assimp))

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 \
           -Wdouble-promotion -Wfloat-conversion $(if $(WERROR),-Werror)
PREPROCESS = -I. -Isrc/api -I$(BUILD) -D_GNU_SOURCE $(if $(NVCC),-DHAVE_CUDA) $(ASSIMP_FLAGS) \
             $(SONAME_FLAGS) $(patsubst -I%,-isystem %,$(filter -I%,$(LIBRARY_FLAGS)))
# One set of objects serves the program and the shared library, which shows only render.h.
SHAREABLE = -fPIC -fvisibility=hidden
# Fusing a multiply and an add would break the triangle test's symmetry, so fmaf is explicit.
COMPILE_C = $(CC) -std=c11 -fopenmp -ffp-contract=off -fno-math-errno $(CPU_FLAGS) $(WARNINGS) \
            $(SHAREABLE) $(PREPROCESS) $(CFLAGS)
LINK = $(CC) -fopenmp $(CFLAGS) $(LDFLAGS) -Wl,--as-needed
# Of OpenEXR, only the C library: loading the C++ ones would slow every start.
LIBS = $(filter -L% -lOpenEXRCore%,$(LIBRARY_FLAGS)) -ldeflate -lm
# The tests make their files with other code than reads them.
TEST_LIBS = -lcriterion -lstb -lz -ljpeg -lwebp -ltiff

files_in = $(sort $(shell find $1 -name '$2'))
NOT_IN_LIBRARY = src/cli/% src/package/% src/compile/shading/albedo_tables/% \
                 $(if $(ASSIMP),,src/import/assimp/%)
SOURCES := $(filter-out $(NOT_IN_LIBRARY),$(call files_in,parser src,*.c))
GENERATED := $(patsubst %.y,$(BUILD)/%.c,$(call files_in,parser src,*.y)) \
             $(patsubst %.l,$(BUILD)/%.c,$(call files_in,parser src,*.l))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(GENERATED:.c=.o) $(BUILD)/albedo_tables.o
TABLE_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/compile/shading/albedo_tables/*.c))
CLI_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/cli/*.c))
TEST_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/*/*_test.c tests/support/*.c)) \
                $(filter-out %/main.o,$(CLI_OBJECTS))

VERSION := $(shell sed -n 's/.*RENDER_VERSION "render \(.*\)"/\1/p' src/base/version.h)
# Later releases only add to render.h, so this number stays.
SONAME = librender.so.1

ifneq ($(NVCC),)
KNOWN_ARCHS := $(patsubst sm_%,%,$(shell $(NVCC) --list-gpu-code))
# Its PTX is always included. The driver compiles that for any card that has no code of its own.
OLDEST_ARCH = 75
ifeq ($(origin CUDA_ARCHS),undefined)
ifneq ($(filter dist test-package wheel test-wheel,$(MAKECMDGOALS)),)
# Code for one card also runs on the later ones of its generation, such as 86 and 89 for 80.
CUDA_ARCHS := $(filter $(KNOWN_ARCHS),75 80 90 100 120)
else
PRESENT_ARCHS := $(subst .,,$(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null))
CUDA_ARCHS := $(or $(filter $(PRESENT_ARCHS),$(KNOWN_ARCHS)),90)
endif
endif
COMPILE_CUDA = $(NVCC) -std=c++17 --fmad=false --threads 0 -I. -DHAVE_CUDA \
               $(addprefix -Xcompiler ,-Wall -Wextra $(SHAREABLE)) \
               $(foreach arch,$(CUDA_ARCHS),-gencode arch=compute_$(or $(PTX_ARCH),$(arch)),code=sm_$(arch)) \
               -gencode arch=compute_$(OLDEST_ARCH),code=compute_$(OLDEST_ARCH) \
               $(if $(WERROR),-Werror all-warnings -Xcompiler -Werror) $(NVCCFLAGS)
OBJECTS += $(patsubst %,$(BUILD)/%.o,$(call files_in,src/device,*.cu))
# The static runtime looks for the driver as it runs, so one binary works with or without one.
CUDA_LIBDIR := $(dir $(realpath $(shell command -v $(NVCC))))../lib64
LIBS += -L$(CUDA_LIBDIR) -lcudart_static -l:libstdc++.a -ldl -lrt
endif

include src/import/gltf/gltf.mk src/import/3mf/3mf.mk

# Starts a command that makes $@. It shows as one short line, or in full with V=1.
step = @mkdir -p $(@D)$(newline)$(if $(V),,@printf '%-7s %s\n' $1 $2;)
define newline


endef

# Building

all: $(BUILD)/render $(BUILD)/librender.so

# The program holds its own copy of the library, so that it can be moved alone. It also takes
# in three small libraries, since loading them would slow every start. The tarball's does not,
# since a static libgcc needs glibc 2.35.
PROGRAM_LIBS = -static-libgcc $(patsubst -ldeflate,-l:libdeflate.a,$(LIBS:-ljansson=-l:libjansson.a))

$(BUILD)/render: $(CLI_OBJECTS) $(BUILD)/librender.a $(BUILD)/settings/link
	$(call step,link,$@) $(LINK) -Wl,--gc-sections -o $@ $(filter %.o %.a,$^) $(PROGRAM_LIBS)
	$(if $(NVCC),,@echo "Built without nvcc: $@ renders on the CPU only.")

# OpenMP's threads outlive their last use, so the library is never unloaded.
SHARED_FLAGS = -shared -Wl,-soname,$(SONAME),--version-script=src/api/exports.map,-z,defs,-z,nodelete

$(BUILD)/$(SONAME): $(OBJECTS) src/api/exports.map $(BUILD)/settings/link
	$(call step,link,$@) $(LINK) $(SHARED_FLAGS) -o $@ $(OBJECTS) $(LIBS)

$(BUILD)/librender.so: $(BUILD)/$(SONAME)
	@ln -sf $(SONAME) $@

# tests/support/failing_memory.c makes chosen allocations fail.
$(BUILD)/run-tests: $(TEST_OBJECTS) $(BUILD)/librender.a $(BUILD)/settings/link
	$(call step,link,$@) $(LINK) -o $@ $(filter %.o %.a,$^) $(TEST_LIBS) $(LIBS) \
	    -Wl,--wrap=calloc,--wrap=realloc

$(BUILD)/librender.a: $(OBJECTS) $(BUILD)/settings/link
	@rm -f $@
	$(call step,ar,$@) $(AR) qcsT $@ $(OBJECTS)

# Without traps to preserve, gcc may work out both sides of a choice rather than branch.
# Tracking the inlined kernels' variables for a debugger would take a third of their compile time.
$(BUILD)/src/device/cpu/%.o: private OPTIMIZE = -O3 -fno-trapping-math -fno-var-tracking

# The shading kernels use nothing that the oldest card lacks, so every card's code is assembled
# from that one's PTX, and the slow front end runs once.
$(BUILD)/src/device/cuda/shade_%.cu.o: private PTX_ARCH = $(OLDEST_ARCH)
$(BUILD)/src/device/cuda/%_bsdf_passes.cu.o: private PTX_ARCH = $(OLDEST_ARCH)

$(BUILD)/%.o: %.c $(BUILD)/settings/c | $(GENERATED)
	$(call step,cc,$<) $(COMPILE_C) $(OPTIMIZE) -MMD -MP -c -o $@ $<

$(GENERATED:.c=.o): %.o: %.c $(BUILD)/settings/c | $(GENERATED)
	$(call step,cc,$<) $(COMPILE_C) -MMD -MP -c -o $@ $<

$(BUILD)/%.cu.o: %.cu $(BUILD)/settings/cuda
	$(call step,nvcc,$<) $(COMPILE_CUDA) -MMD -MP -MF $(@:.o=.d) -c -o $@ $<

$(BUILD)/%.c $(BUILD)/%.h: %.y | libraries
	$(call step,bison,$<) bison -Wall -Werror --header=$(BUILD)/$*.h -o $(BUILD)/$*.c $<

$(BUILD)/%.c $(BUILD)/%.h: %.l | libraries
	$(call step,flex,$<) flex --header-file=$(BUILD)/$*.h -o $(BUILD)/$*.c $<

# The materials' tables take seconds to compute, so a program does that here, not at start-up.
$(TABLE_OBJECTS): private override OPTIMIZE = -O2 -fno-sanitize=all
$(BUILD)/albedo_tables.o: $(TABLE_OBJECTS)
	$(call step,tables,$@) $(COMPILE_C) -fno-sanitize=all -o $(@:.o=) $(TABLE_OBJECTS) -lm
	@$(@:.o=) >$(@:.o=.c)
	@$(COMPILE_C) -c -o $@ $(@:.o=.c)

# Each of these files holds a command, and is rewritten only when that command changes.
$(BUILD)/settings/c: export SETTING = $(COMPILE_C)
$(BUILD)/settings/cuda: export SETTING = $(COMPILE_CUDA)
$(BUILD)/settings/link: export SETTING = $(LINK) $(LIBS) $(OBJECTS) $(TEST_OBJECTS)
$(addprefix $(BUILD)/settings/,c cuda link): libraries
	@mkdir -p $(@D)
	@printenv SETTING | cmp -s - $@ || printenv SETTING >$@

libraries:
	$(if $(LIBRARY_FLAGS),,$(error pkg-config does not find $(LIBRARIES); run `make deps`))

deps:
	@.ci/install $(DEBIAN_PACKAGES)

clean:
	rm -rf $(BUILD)

# Running

demo: $(BUILD)/render
	$(BUILD)/render examples/demo.scn -o $(BUILD)/demo.png -o $(BUILD)/demo.exr
	@echo "The picture is $(abspath $(BUILD)/demo.png)"

test: $(BUILD)/render $(BUILD)/run-tests
	@RENDER_TEST_PROGRAM=$(BUILD)/render $(BUILD)/run-tests

include tests/bench/bench.mk
include src/package/package.mk
include src/python/python.mk
include tests/farm/farm.mk
include tests/fuzz/fuzz.mk

# Linting: build/lint/FILE.TOOL records that the tool has passed the file.

find = $(call files_in,parser src kernels tests examples man,$1)
C_FILES := $(call find,*.[ch])
PYTHON_FILES := $(call find,*.py)
SCRIPTS := $(wildcard .ci/* examples/slurm/*) $(call find,*.sh) $(call find,*.bash)
LINTED := $(addsuffix .format,$(C_FILES) $(call find,*.cpp) $(call find,*.cu) $(call find,*.cuh)) \
          $(addsuffix .tidy,$(C_FILES)) \
          $(addsuffix .mandoc,$(wildcard man/*.[1-9])) \
          $(addsuffix .shellcheck,$(SCRIPTS)) \
          $(addsuffix .ruff,$(PYTHON_FILES)) \
          $(addsuffix .mypy,$(filter-out %_test.py %/conftest.py,$(PYTHON_FILES)))
TIDY_FLAGS = -std=c11 -fopenmp $(CPU_FLAGS) $(PREPROCESS)

lint: $(LINTED:%=$(BUILD)/lint/%)

$(BUILD)/lint/%.format: % .clang-format
	$(call step,format,$<) clang-format --dry-run --Werror $<
	@touch $@

# clang-tidy counts the warnings that it hides, so its output is shown only if it fails.
$(BUILD)/lint/%.tidy: % .clang-tidy | $(GENERATED)
	$(call step,tidy,$<) clang-tidy --quiet $< -- $(TIDY_FLAGS) >$@.log 2>&1 || ! cat $@.log
	@$(CC) $(TIDY_FLAGS) -w -MM -MP -MT $@ -MF $@.d $<
	@touch $@

$(BUILD)/lint/%.mandoc: %
	$(call step,mandoc,$<) mandoc -T lint -W warning $<
	@touch $@

$(BUILD)/lint/%.shellcheck: %
	$(call step,shell,$<) shellcheck --external-sources $<
	@touch $@

$(BUILD)/lint/%.ruff: %
	$(call step,ruff,$<) ruff check --quiet $< && ruff format --quiet --diff $<
	@touch $@

$(BUILD)/lint/%.mypy: %
	$(call step,mypy,$<) mypy --config-file src/python/pyproject.toml --strict --no-error-summary $<
	@touch $@

.PHONY: all libraries deps clean demo test lint
.DELETE_ON_ERROR:
-include $(patsubst %.o,%.d,$(OBJECTS) $(TEST_OBJECTS) $(CLI_OBJECTS) $(TABLE_OBJECTS))
-include $(C_FILES:%=$(BUILD)/lint/%.tidy.d)

endif
