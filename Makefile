PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
# The .tflite that the Android, browser and benchmark targets use
MODEL ?= kseq/pretrained/it-en.tflite
# The Keras model that it came from, for the benchmarks
WEIGHTS ?= $(MODEL:.tflite=.keras)

.PHONY: setup demo check test lint reference test-jax test-torch test-lowest
.PHONY: test-distill test-install test-serving test-android test-web web bench

setup: $(INSTALLED)

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

demo: setup
	$(BIN)/kseq demo

check: lint
	$(BIN)/pytest --numprocesses 2 --dist loadgroup -m "not slow"

test: setup
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

reference: setup
	$(BIN)/python docs/make_reference.py > docs/api.md

# kseq's own dependencies with another back end, and no TensorFlow
.venv-jax/installed .venv-torch/installed: .venv-%/installed: requirements-without-tensorflow.txt
	$(PYTHON) -m venv .venv-$*
	.venv-$*/bin/pip install --quiet --requirement $< $*
	touch $@

test-jax test-torch: test-%: setup .venv-%/installed
	KSEQ_BACKEND=$* KSEQ_PYTHON="$(abspath .venv-$*/bin/python)" $(BIN)/pytest --numprocesses 2 --dist load tests/backends/test_without_tensorflow.py

# The oldest TensorFlow, Keras and keras-nlp that pyproject.toml allows, which are Colab's
.venv-lowest/installed: pyproject.toml
	$(PYTHON) -m venv .venv-lowest
	.venv-lowest/bin/pip install --quiet --editable ".[dev]" 'tensorflow==2.21.*' keras==3.13.2 'keras-nlp==0.26.*'
	touch $@

test-lowest: .venv-lowest/installed
	.venv-lowest/bin/pytest tests/test_reference.py tests/test_released_formats.py tests/training/test_keras_internals.py

# Hugging Face teachers. It downloads google-t5/t5-small.
.venv-distill/installed: pyproject.toml
	$(PYTHON) -m venv .venv-distill
	.venv-distill/bin/pip install --quiet --editable ".[dev,distill]"
	touch $@

test-distill: .venv-distill/installed
	.venv-distill/bin/pytest tests/teachers/test_hugging_face.py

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
	$(PYTHON) export/web/serve.py $(if $(filter file,$(origin MODEL)),,"$(MODEL)")

test-web: setup
	KSEQ_MODEL="$(abspath $(MODEL))" $(BIN)/pytest export/web/tests

bench: setup
	@test -n "$(DATA)" || { echo "Name the pairs to use: make bench DATA='short.tsv news.tsv'"; exit 1; }
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BIN)/python benchmarks/speed.py "$(MODEL)" $(DATA)
	rm -rf build/bench
	$(BIN)/kseq export "$(WEIGHTS)" --out build/bench --format savedmodel
	taskset -c 0 $(BIN)/python benchmarks/runtimes.py "$(MODEL)" build/bench/saved_model $(DATA)
	set -e; for pairs in $(DATA); do \
	  $(BIN)/python benchmarks/browser.py "$(MODEL)" $$pairs; \
	  $(BIN)/python benchmarks/quantization.py $$pairs "$(WEIGHTS)" "$(MODEL)"; \
	done
