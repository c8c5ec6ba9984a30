# The libraries of the glTF reader, and the rule for its one C++ file.

DEBIAN_PACKAGES += libjansson-dev libdraco-dev libmeshoptimizer-dev g++

# meshoptimizer comes only as a shared library that needs libstdc++, so it is loaded on first use.
MESHOPT_LIBRARY := $(shell objdump -p "$$($(CC) -print-file-name=libmeshoptimizer.so)" 2>/dev/null | \
                           sed -n 's/ *SONAME *//p')
PREPROCESS += -DMESHOPT_LIBRARY=\"$(or $(MESHOPT_LIBRARY),libmeshoptimizer.so)\"

# Draco and the C++ runtime are linked in, since loading them would slow every start. Draco has a
# copy of stb_image, so it must come after any other. draco.cpp says why operator new is wrapped.
LIBS += -ljansson -l:libdraco.a -l:libstdc++.a -Wl,--wrap=_Znwm

OBJECTS += $(BUILD)/src/import/gltf/draco.o

# The sanitizers would see nothing of Draco itself, and their C++ checks need a runtime of their own.
$(BUILD)/%.o: %.cpp $(BUILD)/settings/c
	$(call step,c++,$<) $(CXX) -std=c++17 -Wall -Wextra -Wshadow $(if $(WERROR),-Werror) -I. \
	    $(SHAREABLE) $(filter-out -fsanitize=%,$(CFLAGS)) -MMD -MP -c -o $@ $<
