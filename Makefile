PYTHON ?= python3
UV ?= .cache/bin/uv
BIN := .venv/bin
READY := .venv/.ready
# Torch pins another CUDA toolkit than the compilers do, so it gets an environment of its own.
TORCH_ENV ?= .cache/torch
TORCH_VERSION := 2.13.0
TORCH := torch==$(TORCH_VERSION)+cpu
TORCH_READY := $(TORCH_ENV)/.ready-$(TORCH_VERSION)
KERNELS = $(shell find snippets tests tools -name '*.cu' -o -name '*.cuh' -o -name '*.cpp' -o -name '*.h')

export NO_MKDOCS_2_WARNING := 1

.PHONY: verify setup torch quick quick-tool test test-runner mutations lint format schemas picture site serve

verify: $(READY)
	$(BIN)/kwiki verify

setup: $(READY)

torch: $(TORCH_READY)

quick: torch $(READY)
	@$(MAKE) --no-print-directory --jobs=2 --output-sync test-runner quick-tool

# Work stealing keeps neighbouring tests, which share slow fixtures, in one process.
quick-tool: $(READY)
	$(BIN)/pytest -q -n auto --dist worksteal -m "not compiler and not browser and not gpu"

test: test-runner $(READY)
	$(BIN)/pytest

test-runner: torch
	$(TORCH_ENV)/bin/python -m pytest tests/runner

mutations: torch $(READY)
	$(BIN)/python scripts/check_mutations.py $(TORCH_ENV)/bin/python

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy
	@# Snippets reuse module names such as driver, so each folder is checked on its own.
	for folder in $(sort $(dir $(shell find snippets -name '*.py'))); do $(BIN)/mypy --no-error-summary $$folder || exit 1; done
	@$(BIN)/clang-format --dry-run --Werror $(KERNELS)

format: $(READY)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIN)/clang-format -i $(KERNELS)

schemas: $(READY)
	$(BIN)/python -m kwiki.model.schemas schemas

picture: $(READY)
	$(BIN)/kwiki picture docs/results.svg

site: $(READY)
	$(BIN)/mkdocs build --strict

serve: $(READY)
	$(BIN)/mkdocs serve

.cache/bin/uv:
	$(PYTHON) scripts/install_uv.py $@

$(READY): pyproject.toml uv.lock | $(filter .cache/%,$(UV))
	$(UV) sync --frozen --all-extras --compile-bytecode --python "$$($(PYTHON) -c 'import sys; print(sys.executable)')"
	$(BIN)/python -m compileall -q tools
	@touch $@

# pip knows the user's mirrors and wheel folders, so they go first. PyPI itself has no CPU build.
$(TORCH_READY): | $(READY)
	$(UV) venv --quiet --allow-existing --seed --python $(BIN)/python $(TORCH_ENV)
	$(TORCH_ENV)/bin/python -m pip install --quiet $(TORCH) 2>/dev/null || \
		$(TORCH_ENV)/bin/python -m pip install --quiet $(TORCH) --index-url https://download.pytorch.org/whl/cpu
	$(TORCH_ENV)/bin/python -m pip install --quiet $$($(UV) pip freeze --quiet --python $(BIN)/python | grep -E '^(numpy|pytest)==')
	@touch $@
