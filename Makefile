PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint

demo: .venv/build-installed
	$(BIN)/tbbench demo

test: lint
	$(BIN)/pytest -n 2

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/build-installed: pyproject.toml | $(BIN)/python
	$(PIP) -e ".[build]"
	touch $@

# av2 is only the tests' oracle. Its own requirements would bring a second, clashing OpenCV.
.venv/dev-installed: pyproject.toml | $(BIN)/python
	$(PIP) torch==2.13.0
	$(PIP) -e ".[dev]"
	$(PIP) --no-deps av2==0.3.6
	touch $@
