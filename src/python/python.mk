# The Python package. README.md here is its manual.

# A virtual environment with the tools that build the wheel, and that test and lint Python.
VENV = $(BUILD)/venv
PYTHON_TOOLS = numpy pytest ruff mypy hatchling auditwheel patchelf
# pip's build environment is itself on PYTHONPATH, so that is kept.
run_python = PYTHONDONTWRITEBYTECODE=1 RENDER_LIBRARY= \
             PYTHONPATH="$(abspath $(BUILD)/python)$${PYTHONPATH:+:$$PYTHONPATH}" $1

$(VENV)/ready: src/python/python.mk
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || .ci/install python3-venv
	$(call step,venv,$(VENV)) $(PYTHON) -m venv $(VENV)
	@$(VENV)/bin/pip install --quiet --disable-pip-version-check $(PYTHON_TOOLS)
	@touch $@

# `make python` lays the package out as it is installed, for PYTHONPATH=build/python. The library
# finds share/render/lib from its own folder.
PACKAGE = $(BUILD)/python/render
PACKAGE_SOURCES := $(wildcard src/python/render/*.py) src/python/render/py.typed

# The stubs need NumPy. Goals that have the tools' environment anyway take it from there.
ifneq ($(filter wheel test-wheel test-python,$(MAKECMDGOALS)),)
$(PACKAGE)/nodes.pyi: | $(VENV)/ready
STUBS_PYTHON = $(VENV)/bin/python
else
STUBS_PYTHON = $(PYTHON)
endif

$(PACKAGE)/nodes.pyi: $(BUILD)/$(SONAME) $(PACKAGE_SOURCES) $(wildcard examples/lib/*)
	@rm -rf $(PACKAGE)
	$(call step,python,$(PACKAGE)) cp $(PACKAGE_SOURCES) $(PACKAGE)
	@install -D -t $(PACKAGE)/lib $(BUILD)/$(SONAME)
	@install -D -m 644 -t $(PACKAGE)/share/render/lib examples/lib/*
	@$(call run_python,$(STUBS_PYTHON)) -m render._stubs >$@

python: $(PACKAGE)/nodes.pyi

test-python: python $(BUILD)/render $(BUILD)/export-scene $(BUILD)/exr-texels $(VENV)/ready
	@.ci/install jq
	@RENDER_TEST_PROGRAM="$(abspath $(BUILD)/render)" $(call run_python,$(VENV)/bin/pytest) \
	    --quiet -p no:cacheprovider tests/python $(PYTEST_FLAGS)

# The wheel has the tarball's library, and is made from the tarball's tree.
wheel: dist-tree python $(VENV)/ready
	@PATH="$(abspath $(VENV))/bin:$$PATH" src/package/wheel.sh $(BUILD)/wheel $(DIST_TREE) \
	    $(PACKAGE)/nodes.pyi $(LOADED_LIBRARIES)
	@echo "The wheel is $$(realpath $(BUILD)/wheel/*.whl)$(if $(NVCC),,; it renders on the CPU only)"

test-wheel: wheel $(BUILD)/render
	@.ci/install git openexr
	@PATH="$(abspath $(VENV))/bin:$$PATH" tests/python/check_wheel.sh $(BUILD)/wheel/*.whl $(BUILD)/render

# What imports the package is checked against its stubs.
USERS_LINTED := $(patsubst %,$(BUILD)/lint/%.mypy,$(shell grep -rls --include='*.py' '^import render' examples tests))
$(USERS_LINTED): export MYPYPATH = $(BUILD)/python
$(USERS_LINTED): export MYPY_CACHE_DIR = $(BUILD)/lint/mypy-cache
$(USERS_LINTED): $(PACKAGE)/nodes.pyi

.PHONY: python test-python wheel test-wheel
