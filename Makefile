# Every target sets up what it needs in .venv. DATA names a release; without it, see docs/loading.md.
PYTHON ?= python3
BIN := .venv/bin
RELEASE := $(if $(DATA),"$(DATA)")
CARD_NOTE ?= The train rows and figures on this card come from a model-made transcription of the two train text files, not verified byte for byte. The test files are the originals.
STATS_NOTE ?= Data: HVULao (Nguyen-Tien et al., 2025). The train figures come from a transcribed copy.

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

dataset: .venv/base.stamp
	$(BIN)/python loading_script.py build/hvulao $(RELEASE) --link

card: .venv/base.stamp
	$(BIN)/hvulao export $(RELEASE) -o build/card --note "$(CARD_NOTE)"
	cp build/card/README.md dataset_card.md

weights: .venv/base.stamp
	$(BIN)/python -m hvulao.training.linear_shipped $(RELEASE)

stats: .venv/base.stamp
	$(BIN)/hvulao-stats $(RELEASE) --compare-paper -o stats --note "$(STATS_NOTE)"

schemas: .venv/base.stamp
	$(BIN)/python validators/generate.py

rules: .venv/base.stamp
	$(BIN)/python docs/generate_rules.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base.stamp: pyproject.toml | $(BIN)/python
	@echo "Installing hvulao into .venv; the first time takes a minute or two." >&2
	@$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/dev.stamp: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@ .venv/base.stamp
