# Every target sets up what it needs in .venv. Name another Python with `make PYTHON=python3.12 ...`.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench

demo: .venv/installed
	$(BIN)/sayso check examples/transcript.json --fail-on never

test: .venv/installed-dev
	$(BIN)/pytest

lint: .venv/installed-train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# `make bench ONLY="accuracy startup"` runs some of the benchmarks.
bench: .venv/installed-dev .venv-baselines/installed
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ .venv/installed

# Without torch, the tests of training skip.
.venv/installed-train: .venv/installed-dev
	$(BIN)/python -m pip install --quiet --disable-pip-version-check torch==2.13.0
	touch $@

# The baselines get an environment of their own, since transformers holds back Sayso's tokenizers.
.venv-baselines/installed:
	$(PYTHON) -m venv .venv-baselines
	.venv-baselines/bin/python -m pip install --quiet --disable-pip-version-check torch==2.13.0 'transformers>=5'
	touch $@
