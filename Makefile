# Each target installs what it needs with apt or Homebrew, and says so first.
# Inside the conda environment of environment.yml, they install nothing.

.PHONY: build demo test versions lint sanitize portable r r-check wheel clean

ifeq ($(wildcard $(CONDA_PREFIX)/conda-meta/libhwy-*),)
  INSTALL := scripts/install-packages.sh
  PYTHON := $(CURDIR)/.venv/bin/python
  python_group = .venv/$(1).installed
else
  INSTALL := @true
  PYTHON := $(CONDA_PREFIX)/bin/python
endif

WITH_TESTS := -DMANYVIEW_BUILD_TESTS=ON -DMANYVIEW_BUILD_PYTHON=ON -DPython_EXECUTABLE="$(PYTHON)"
CXX_FILES = $(shell git ls-files --cached --others --exclude-standard '*.cpp' '*.hpp' '*.h')
FUZZ_SECONDS ?= 20
FASHION_MNIST ?= $(if $(shell command -v apt-get),/usr/share/datasets,build)/fashion-mnist
SYSTEMS ?= libcxx windows macos arm

# More compilers than cores would only use more memory.
export CMAKE_BUILD_PARALLEL_LEVEL ?= $(shell getconf _NPROCESSORS_ONLN)

# The command, as build/bin/manyview.
build:
	$(INSTALL) build
	cmake --preset release -DMANYVIEW_BUILD_TESTS=OFF -DMANYVIEW_BUILD_PYTHON=OFF
	cmake --build --preset release

demo: build $(filter build/%,$(FASHION_MNIST))
	$(INSTALL) demo
	python3 scripts/demo.py build/bin/manyview "$(FASHION_MNIST)" build/demo

# Where no package has the images, they come from their makers.
build/fashion-mnist:
	for name in train t10k; do for part in images-idx3 labels-idx1; do \
	  curl --fail --location --create-dirs --output $@.part/$$name-$$part-ubyte.gz \
	  https://github.com/zalandoresearch/fashion-mnist/raw/master/data/fashion/$$name-$$part-ubyte.gz \
	  || exit; done; done
	mv $@.part $@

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
	$(INSTALL) build test lint r
	"$(PYTHON)" -m ruff format --check
	"$(PYTHON)" -m ruff check
	"$(PYTHON)" -m mypy
	"$(PYTHON)" scripts/check_includes.py
	Rscript -e 'found <- lintr::lint_package("r"); print(found); quit(status = length(found) > 0)'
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

# After `make test`, on Debian: builds for other systems, and tests them under emulation.
portable:
	$(INSTALL) compilers emulators
	for system in $(SYSTEMS); do scripts/portable/check.sh $$system || exit; done

# R builds the package once for its vignette and again for its checks, which ccache makes cheap.
r r-check: export R_MAKEVARS_USER = $(CURDIR)/r/tools/quick.mk
r r-check: export MAKEFLAGS += -j$(CMAKE_BUILD_PARALLEL_LEVEL)

# The R package, with all that it needs to compile, in dist/. Needs Debian.
r:
	$(INSTALL) build r
	scripts/build-r.sh

# After `make test`, since a test compares R with the command line and Python.
r-check: r
	MANYVIEW_CLI="$(CURDIR)/build/bin/manyview" MANYVIEW_PYTHON="$(PYTHON)" PYTHONPATH="$(CURDIR)/python" \
	  NOT_CRAN=true _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false \
	  R CMD check --as-cran --no-manual --output=build/r dist/manyview_*.tar.gz
	! grep WARNING build/r/manyview.Rcheck/00check.log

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
