# Each target installs what it needs on Debian or Ubuntu, and says so first.
# Inside the conda environment of environment.yml, they install nothing.

.PHONY: build demo test versions lint sanitize wheel clean

ifeq ($(wildcard $(CONDA_PREFIX)/conda-meta/libhwy-*),)
  INSTALL := scripts/install-packages.sh
  PYTHON := $(CURDIR)/.venv/bin/python
  python_group = .venv/$(1).installed
else
  INSTALL := @true
  PYTHON := $(CONDA_PREFIX)/bin/python
endif

WITH_TESTS := -DMANYVIEW_BUILD_TESTS=ON -DMANYVIEW_BUILD_PYTHON=ON -DPython_EXECUTABLE="$(PYTHON)"
CXX_FILES = $(shell git ls-files --cached --others --exclude-standard '*.cpp' '*.hpp')
FUZZ_SECONDS ?= 20
FASHION_MNIST ?= /usr/share/datasets/fashion-mnist

# More compilers than cores would only use more memory.
export CMAKE_BUILD_PARALLEL_LEVEL ?= $(shell nproc)

# The command, as build/bin/manyview.
build:
	$(INSTALL) build
	cmake --preset release -DMANYVIEW_BUILD_TESTS=OFF -DMANYVIEW_BUILD_PYTHON=OFF
	cmake --build --preset release

demo: build
	$(INSTALL) demo
	python3 scripts/demo.py build/bin/manyview "$(FASHION_MNIST)" build/demo

test: $(call python_group,test)
	$(INSTALL) build test
	cmake --preset release $(WITH_TESTS)
	cmake --build --preset release
	ctest --preset release --parallel $(CMAKE_BUILD_PARALLEL_LEVEL)
	"$(PYTHON)" -m pytest

# After `make test`: those tests that need no anndata, which supports neither end of the range.
versions: build/python-oldest build/python-newest
	for end in $^; do PYTHONPATH=$$end PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 "$(PYTHON)" -m pytest \
	  $(patsubst %,tests/python/test_%.py,cells clustering evaluation labels outcomes scikit_learn views) \
	  || exit; done

build/python-%: pyproject.toml | $(call python_group,test)
	rm -rf $@
	"$(PYTHON)" -m pip install --quiet --no-warn-conflicts --target $@ --group $*

lint: $(call python_group,test) $(call python_group,lint)
	$(INSTALL) build test lint
	"$(PYTHON)" -m ruff format --check
	"$(PYTHON)" -m ruff check
	"$(PYTHON)" -m mypy
	"$(PYTHON)" scripts/check_includes.py
	@clang-format-19 --dry-run --Werror $(CXX_FILES)
	cmake --preset release -B build/lint $(WITH_TESTS) -DMANYVIEW_BY_FOLDER=OFF
	@"$(PYTHON)" scripts/tidy.py build/lint $(filter %.cpp,$(CXX_FILES))

sanitize:
	$(INSTALL) build test fuzz
	for preset in sanitizers threads; do \
	  cmake --preset $$preset && cmake --build --preset $$preset && \
	  ctest --preset $$preset --parallel $(CMAKE_BUILD_PARALLEL_LEVEL) || exit; done
	cmake --preset fuzzers
	cmake --build build/fuzzers
	for fuzzer in build/fuzzers/bin/fuzz_*; do corpus=build/corpus/$${fuzzer##*_}; \
	  mkdir -p $$corpus && $$fuzzer -max_total_time=$(FUZZ_SECONDS) $$corpus || exit; done

# A wheel that carries its native libraries, in dist/. Needs Debian or Ubuntu.
wheel: $(call python_group,wheel)
	$(INSTALL) build
	PATH="$(dir $(PYTHON)):$$PATH" scripts/build-wheel.sh

clean:
	rm -rf build dist .venv python/manyview/*.so

.venv/bin/python:
	$(INSTALL) python
	python3 -m venv .venv
	"$(PYTHON)" -m pip install --quiet 'pip>=25.1'

.venv/%.installed: pyproject.toml | .venv/bin/python
	@echo "Installing the group '$*' of pyproject.toml from PyPI into .venv"
	"$(PYTHON)" -m pip install --quiet --group $*
	@touch $@
