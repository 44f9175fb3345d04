# Each target installs what it needs, then drives CMake.
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
FUZZ_SECONDS ?= 60
PYTHON ?= python3
# The directories of tests/ that `make dev` or `make sanitize` builds and runs. Empty for all.
LAYERS ?=

CONFIGURE = cmake -G Ninja -S . --log-level=WARNING $(CMAKE_FLAGS)
CTEST = ctest --output-on-failure --no-tests=error -j $(JOBS)
CPP_FILES = $(shell find bench cli examples fuzz include python src tests -name '*.[ch]pp')
LINTERS = $(BUILD)/linters
BROWSER = $(BUILD)/browser
PACKAGE = $(BUILD)/$(notdir $(PYTHON))
WHEELS = $(BUILD)/dist
PYTEST = pytest --quiet -rs -p no:cacheprovider --durations 5 --build $(BUILD)
# `make test-all` overrides these three.
BUILDS_BENCH = OFF
CTEST_SELECTION = --label-exclude slow
PYTEST_SELECTION = -m 'not slow'
SPACE = $(subst ,, )
LAYER_TARGETS = $(if $(LAYERS),--target $(LAYERS:=_tests))
LAYER_LABELS = $(if $(LAYERS),--label-regex '$(subst $(SPACE),|,$(strip $(LAYERS)))')
FUZZ = -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=10 -dict=fuzz/words.dict \
  -artifact_prefix=$(BUILD)/fuzzers/

.PHONY: all demo dev test test-all pages wheel installed-wheel package images sanitize fuzz lint format bench install clean

all:
	@scripts/install-packages build
	$(CONFIGURE) -B $(BUILD)
	cmake --build $(BUILD) -j $(JOBS) --target inlier_command

demo: all
	$(BUILD)/inlier fit examples/line/line_outlier.dat examples/line/line_global.inlier --out $(BUILD)/demo

build/dev/build.ninja:
	@scripts/install-packages build test dev
	cmake --preset dev --log-level=WARNING

dev: build/dev/build.ninja
	cmake --build --preset dev -j $(JOBS) $(LAYER_TARGETS)
	ctest --preset dev -j $(JOBS) $(LAYER_LABELS)

test:
	@scripts/install-packages build test pages python
	$(CONFIGURE) -B $(BUILD) -DINLIER_BUILD_TESTS=ON -DINLIER_BUILD_BENCH=$(BUILDS_BENCH)
	cmake --build $(BUILD) -j $(JOBS)
	$(CTEST) --test-dir $(BUILD) $(CTEST_SELECTION)
	@# Each of these two keeps only one core busy.
	$(MAKE) -j 2 --output-sync=target pages package

test-all:
	$(MAKE) test BUILDS_BENCH=ON CTEST_SELECTION= PYTEST_SELECTION=
	$(MAKE) sanitize LAYERS=

$(BROWSER)/ready: tests/browser/requirements.txt
	@scripts/install-packages pages
	python3 -m venv $(BROWSER)
	$(BROWSER)/bin/pip install --quiet --requirement $<
	touch $@

pages: all $(BROWSER)/ready
	@scripts/install-packages pages
	$(BROWSER)/bin/$(PYTEST) $(PYTEST_SELECTION) tests/browser

# The build directory is kept, so that a second wheel compiles only what has changed.
wheel:
	@scripts/install-packages build python
	rm -rf $(WHEELS)
	test -e $(PACKAGE)/bin/pip || $(PYTHON) -m venv $(PACKAGE)
	CMAKE_ARGS='$(CMAKE_FLAGS)' CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) $(PACKAGE)/bin/pip wheel --quiet \
	  --no-deps --wheel-dir $(WHEELS) --config-settings build-dir=$(BUILD)/wheel/{wheel_tag} .

$(PACKAGE)/ready: tests/python/requirements.txt | wheel
	$(PACKAGE)/bin/pip install --quiet --requirement $<
	touch $@

installed-wheel: wheel $(PACKAGE)/ready
	$(PACKAGE)/bin/pip install --quiet --force-reinstall --no-deps $(WHEELS)/*.whl

package: all installed-wheel
	$(PACKAGE)/bin/$(PYTEST) $(PYTEST_SELECTION) tests/python

images: all $(BROWSER)/ready
	$(BROWSER)/bin/$(PYTEST) tests/browser/test_tutorials.py --redraw

# The slow tests repeat one fit many times, which shows the sanitizers nothing new.
sanitize:
	@scripts/install-packages build test
	$(CONFIGURE) -B $(BUILD)/sanitize -DINLIER_BUILD_TESTS=ON -DINLIER_SANITIZE=ON \
	  -DINLIER_SANITIZED_LAYERS='$(subst $(SPACE),;,$(strip $(LAYERS)))'
	cmake --build $(BUILD)/sanitize -j $(JOBS) $(LAYER_TARGETS)
	$(CTEST) --test-dir $(BUILD)/sanitize $(LAYER_LABELS) --label-exclude slow

fuzz:
	@scripts/install-packages build fuzz
	$(CONFIGURE) -B $(BUILD)/fuzzers -DINLIER_FUZZ=ON -DINLIER_SANITIZE=ON -DCMAKE_CXX_COMPILER=clang++-22
	cmake --build $(BUILD)/fuzzers -j $(JOBS) --target fuzz_model fuzz_table
	mkdir -p $(BUILD)/fuzzers/tables $(BUILD)/fuzzers/models
	$(BUILD)/fuzzers/fuzz/fuzz_table $(FUZZ) $(BUILD)/fuzzers/tables tests/table/files examples
	$(BUILD)/fuzzers/fuzz/fuzz_model $(FUZZ) $(BUILD)/fuzzers/models examples bench/models

$(LINTERS)/ready: scripts/lint-requirements.txt
	@scripts/install-packages lint
	python3 -m venv $(LINTERS)
	$(LINTERS)/bin/pip install --quiet --requirement $<
	touch $@

lint: $(LINTERS)/ready
	@scripts/install-packages build test python lint
	@clang-format-22 --dry-run -Werror $(CPP_FILES)
	$(LINTERS)/bin/ruff format --check
	$(LINTERS)/bin/ruff check
	$(LINTERS)/bin/mypy
	scripts/check-layers
	$(CONFIGURE) -B $(BUILD)/lint -DINLIER_BUILD_TESTS=ON -DINLIER_BUILD_BENCH=ON \
	  -DINLIER_BUILD_PYTHON=ON -DPython_EXECUTABLE=$(abspath $(LINTERS))/bin/python
	run-clang-tidy-22 -quiet -hide-progress -j $(JOBS) -p $(BUILD)/lint -source-filter '(?!.*/(nanobind|device_headers)).*'
	clang-tidy-22 --quiet examples/cpp/fit_line.cpp -- -std=c++23 -Iinclude

format: $(LINTERS)/ready
	@clang-format-22 -i $(CPP_FILES)
	$(LINTERS)/bin/ruff format

bench:
	@scripts/install-packages build bench
	$(CONFIGURE) -B $(BUILD) -DINLIER_BUILD_BENCH=ON
	cmake --build $(BUILD) -j $(JOBS) --target inlier_command inlier_bench \
	  inlier_process_bench inlier_table_bench inlier_feature_bench inlier_catalogue_bench \
	  inlier_shape_bench inlier_calibration
	$(if $(filter python,$(or $(WORKLOADS),python)),$(MAKE) installed-wheel)
	python3 bench/run.py --build $(BUILD) --python $(PACKAGE)/bin/python $(WORKLOADS)

install: all
	cmake --install $(BUILD) --prefix $(PREFIX)

clean:
	rm -rf $(BUILD)
