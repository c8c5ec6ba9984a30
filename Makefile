BUILD ?= build
CFLAGS ?= -O2 -g
NVCC ?= $(shell command -v nvcc)
CUDA_ARCHS ?= 75 80 86 89 90 100 120

PACKAGES = OpenEXR stb zlib
WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 \
           -Wdouble-promotion -Wfloat-conversion $(if $(WERROR),-Werror)
INCLUDES := -I. -I$(BUILD) -D_GNU_SOURCE \
            $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I $(PACKAGES)))
# Fusing a multiply and an add would break the triangle test's symmetry, so fmaf is explicit.
ALL_CFLAGS = -std=c11 -fopenmp -ffp-contract=off -fno-math-errno $(WARNINGS) $(INCLUDES) $(CFLAGS)
LIBS := $(filter -lOpenEXRCore%,$(shell pkg-config --libs OpenEXR)) -lstb -lz -lm

SOURCES := $(filter-out src/main.c,$(wildcard parser/*.c src/*.c src/*/*.c))
GENERATED := $(patsubst %.y,$(BUILD)/%.c,$(wildcard parser/*.y)) \
             $(patsubst %.l,$(BUILD)/%.c,$(wildcard parser/*.l))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(GENERATED:.c=.o)
TEST_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/*/*_test.c tests/support/*.c))

$(BUILD)/render: $(BUILD)/src/main.o $(OBJECTS)
	$(CC) -fopenmp $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/run-tests: $(TEST_OBJECTS) $(OBJECTS)
	$(CC) -fopenmp $(CFLAGS) $(LDFLAGS) -o $@ $^ -lcriterion $(LIBS)

$(BUILD)/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/%.o: $(BUILD)/%.c | $(GENERATED)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/%.c $(BUILD)/%.h: %.y
	@mkdir -p $(@D)
	bison -Wall -Werror --header=$(BUILD)/$*.h -o $(BUILD)/$*.c $<

$(BUILD)/%.c $(BUILD)/%.h: %.l
	@mkdir -p $(@D)
	flex --header-file=$(BUILD)/$*.h -o $(BUILD)/$*.c $<

test: $(BUILD)/run-tests
	$(BUILD)/run-tests

clean:
	rm -rf $(BUILD)

.PHONY: test clean
.SECONDARY: $(GENERATED)
-include $(patsubst %.o,%.d,$(OBJECTS) $(TEST_OBJECTS) $(BUILD)/src/main.o)
