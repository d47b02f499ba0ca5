# Every target sets up what it needs in .venv. DATA names a release; without it, see docs/loading.md.
PYTHON ?= python3
BIN := .venv/bin
RELEASE := $(if $(DATA),"$(DATA)")
NOTE ?= Data: HVULao (Nguyen-Tien et al., 2025). The train figures come from a transcribed copy.

.PHONY: demo test lint dataset stats card weights schemas rules

demo: .venv/base.stamp
	@$(BIN)/hvulao demo $(RELEASE)

test: lint
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

stats: .venv/base.stamp
	$(BIN)/hvulao-stats $(RELEASE) --compare-paper -o stats --note "$(NOTE)"

schemas: .venv/base.stamp
	$(BIN)/python validators/generate.py

rules: .venv/base.stamp
	$(BIN)/python docs/generate_rules.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base.stamp: pyproject.toml | $(BIN)/python
	@echo "Installing hvulao into .venv; the first time takes a minute or two." >&2
	@$(BIN)/python -m pip install --quiet --no-compile --editable .
	@touch $@

.venv/dev.stamp: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[dev]"
	@touch $@ .venv/base.stamp
