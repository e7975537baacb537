PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
# The .tflite that the Android, browser and benchmark targets use
MODEL ?= kseq/pretrained/it-en.tflite

.PHONY: setup demo test lint test-install test-serving test-android test-web web bench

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

test-install: setup
	.ci/installs

# TensorFlow at the version inside the tensorflow/serving image
.venv-server/installed:
	$(PYTHON) -m venv .venv-server
	.venv-server/bin/pip install --quiet tensorflow==2.20.0 tensorflow-text==2.20.1
	touch $@

test-serving: setup .venv-server/installed
	rm -rf build/serving
	$(BIN)/kseq export it-en --out build/serving --format savedmodel
	.venv-server/bin/python export/serving/check.py build/serving/saved_model/1

test-android: setup
	KSEQ_MODEL="$(abspath $(MODEL))" $(BIN)/pytest android_demo/tests

web:
	$(PYTHON) export/web/serve.py "$(MODEL)"

test-web: setup
	KSEQ_MODEL="$(abspath $(MODEL))" $(BIN)/pytest export/web/tests

bench: setup
	@test -n "$(DATA)" || { echo "Name the pairs to time: make bench DATA=test.tsv"; exit 1; }
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BIN)/python benchmarks/speed.py "$(MODEL)" "$(DATA)"
