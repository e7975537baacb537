PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
# The .tflite that the Android and browser targets use. By default `kseq demo` trains one.
MODEL ?= build/demo/model.tflite

.PHONY: setup demo test lint test-serving test-android test-web web bench

setup: $(INSTALLED)

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

demo: setup
	$(BIN)/kseq demo

test: setup
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

build/demo/model.tflite: | $(INSTALLED)
	$(BIN)/kseq demo --out $(@D)

test-android: setup $(MODEL)
	KSEQ_MODEL="$(abspath $(MODEL))" $(BIN)/pytest android_demo/tests

web: $(MODEL)
	$(PYTHON) export/web/serve.py "$(MODEL)"

test-web: setup $(MODEL)
	KSEQ_MODEL="$(abspath $(MODEL))" $(BIN)/pytest export/web/tests
