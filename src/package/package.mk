# make install, uninstall and dist.

PREFIX ?= /usr/local
# Only bash expands the ~ of PREFIX=~/.local.
FULL_PREFIX = $(if $(filter ~/%,$(firstword $(PREFIX))),$(HOME)$(subst ^~,,^$(PREFIX)),$(PREFIX))
# The recipes read it from the environment, where spaces and quotes do no harm.
install uninstall: export DESTINATION = $(DESTDIR)$(FULL_PREFIX)

# sudo's PATH often lacks nvcc, and the program would be rebuilt without its GPU code.
ifeq ($(origin NVCC)$(NVCC),file)
ifneq ($(and $(filter install dist wheel python,$(MAKECMDGOALS)),$(wildcard $(BUILD)/settings/cuda)),)
$(error nvcc built $(BUILD)/, but is not on the PATH now; give NVCC=/path/to/nvcc, or NVCC= for none)
endif
endif

# Each is SOURCE:PLACE. The program and the library find share/render/lib from their own folders.
into = $(foreach file,$(wildcard $2),$(file):$1/$(notdir $(file)))
SCRIPT_FILES := $(call into,share/render/slurm,examples/slurm/*)
DATA_FILES := $(call into,share/render/lib,examples/lib/*) \
              $(call into,share/render/examples,examples/*.scn examples/*.c) \
              src/api/render.h:include/render.h \
              $(BUILD)/render.pc:lib/pkgconfig/render.pc \
              $(call into,share/man/man1,man/*.1) \
              $(call into,share/man/man3,man/*.3) \
              $(call into,share/man/man5,man/*.5) \
              $(call into,share/man/man7,man/*.7) \
              man/bash/render.bash:share/bash-completion/completions/render \
              man/vim/ftdetect.vim:share/vim/vimfiles/ftdetect/scn.vim \
              $(BUILD)/scn.vim:share/vim/vimfiles/syntax/scn.vim
source_of = $(firstword $(subst :, ,$1))
place_of = $(lastword $(subst :, ,$1))
copy_files = $(foreach pair,$2,@install -D -m $1 $(call source_of,$(pair)) \
                               "$$DESTINATION/$(call place_of,$(pair))"$(newline))

# Fills $DESTINATION, with the program and the library from the folder $1.
define install_files
$(call copy_files,755,$1/render:bin/render $1/$(SONAME):lib/$(SONAME) $(SCRIPT_FILES))
$(call copy_files,644,$(DATA_FILES))
@ln -sf ../share/render/slurm/submit "$$DESTINATION/bin/render-submit"
@ln -sf $(SONAME) "$$DESTINATION/lib/librender.so"
endef

$(BUILD)/render.pc: src/package/render.pc.in src/base/version.h
	$(call step,sed,$@) sed 's/@VERSION@/$(VERSION)/' $< >$@

$(BUILD)/vim-names: $(BUILD)/man/vim/names.o $(BUILD)/librender.a
	$(call step,link,$@) $(LINK) -o $@ $^ $(LIBS)

$(BUILD)/scn.vim: man/vim/syntax.vim $(BUILD)/vim-names
	$(call step,vim,$@) { cat $<; $(BUILD)/vim-names; } >$@

install: all $(BUILD)/scn.vim $(BUILD)/render.pc
	$(call install_files,$(BUILD))
	@printf 'Installed %s\n' "$$DESTINATION/bin/render"

# Scenes that the user has added to the library stay.
uninstall:
	@rm -f $(foreach pair,bin/render bin/render-submit lib/librender.so lib/$(SONAME) \
	                 $(SCRIPT_FILES) $(DATA_FILES), \
	                 "$$DESTINATION/$(call place_of,$(pair))")
	@[ ! -d "$$DESTINATION/share/render" ] || find "$$DESTINATION/share/render" -type d -empty -delete

# The tarball

DIST_NAME := render-$(VERSION)
DIST_TREE = $(BUILD)/dist/$(DIST_NAME)
TARBALL = $(BUILD)/$(DIST_NAME)-linux-x86_64.tar.gz
# Those that the program loads only when a scene needs them. expat is left to the system, since every
# system has it, and Debian 12's needs a newer glibc than the rest.
LOADED_LIBRARIES = $(if $(ASSIMP),libassimp.so.$(ASSIMP)) $(MESHOPT_LIBRARY) \
                   $(ZIP_SONAME) $(JPEG_SONAME) $(WEBP_SONAME) $(TIFF_SONAME) \
                   $$(objdump -p $(BUILD)/dist/render | sed -n 's/.*\(libOpenEXR\)Core/\1/p')
# Those that are linked in, whose licences must come along too.
ARCHIVES = $(foreach name,$(filter -l:%.a,$(LIBS)),$(shell $(CC) -print-file-name=$(name:-l:%=%)))
# Where NVIDIA's installers, and its Python wheels, leave the terms for the runtime and CUB.
CUDA_LICENSES = $(wildcard $(addprefix $(CUDA_LIBDIR)/../,EULA.txt \
                                       dist-info/*cuda_runtime*/licenses/License.txt))

# Unlike RUNPATH, RPATH also serves the libraries' own needs, and a cluster's LD_LIBRARY_PATH does
# not override it.
DIST_FLAGS = -s -Wl,--wrap=hypot,--wrap=arc4random,--disable-new-dtags,-rpath,'$$ORIGIN/../lib/render'
OLDER_GLIBC = $(BUILD)/src/package/tarball/older_glibc.o

# libgomp is linked in: its licence asks nothing of that, but sources for a copy.
$(BUILD)/dist/render: $(CLI_OBJECTS) $(OLDER_GLIBC) $(BUILD)/librender.a $(BUILD)/settings/link
	$(call step,link,$@) $(LINK) -o $@ $(filter %.o %.a,$^) -l:libgomp.a $(LIBS) $(DIST_FLAGS)

# The library shares the system's libgomp with the program that loads it.
$(BUILD)/dist/$(SONAME): $(OBJECTS) $(OLDER_GLIBC) src/api/exports.map $(BUILD)/settings/link
	$(call step,link,$@) $(LINK) $(SHARED_FLAGS) -o $@ $(filter %.o,$^) $(LIBS) $(DIST_FLAGS)

NO_JBIG = $(BUILD)/dist/libjbig.so.0

$(NO_JBIG): src/package/tarball/no_jbig.c
	$(call step,cc,$<) $(CC) $(WARNINGS) -s -shared -fPIC -Wl,-soname,$(@F) -o $@ $<

dist-tree: export DESTINATION = $(DIST_TREE)
dist-tree: $(BUILD)/dist/render $(BUILD)/dist/$(SONAME) $(NO_JBIG) $(BUILD)/scn.vim $(BUILD)/render.pc
	@rm -rf $(DIST_TREE)
	$(call install_files,$(BUILD)/dist)
	@install -D -m 644 -t $(DIST_TREE)/lib/render $(NO_JBIG)
	@src/package/tarball/bundle.sh $(DIST_TREE) "$(ARCHIVES)" $(LOADED_LIBRARIES)
	$(if $(NVCC),@cat $(or $(CUDA_LICENSES),$(error CUDA's licence is not found; give CUDA_LICENSES=FILE)) \
	                  >$(DIST_TREE)/share/doc/render/licenses/cuda)

dist: dist-tree
	@tar -C $(BUILD)/dist --sort=name --owner=0 --group=0 --mode=a+rX -czf $(TARBALL) $(DIST_NAME)
	@echo "The tarball is $(abspath $(TARBALL))$(if $(NVCC),,; it renders on the CPU only)"

test-package: dist $(BUILD)/render
	@.ci/install git openexr vim bash-completion man-db
	@tests/package/check.sh $(TARBALL) $(BUILD)/render

.PHONY: install uninstall dist-tree dist test-package
-include $(BUILD)/man/vim/names.d $(BUILD)/src/package/tarball/older_glibc.d
