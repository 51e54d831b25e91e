PYTHON ?= python3
PROFILE ?= classic
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

# One process for each core. BLAS threads of their own would only spin against one another.
PYTEST := -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile \
	--no-loadscope-reorder --durations 10
test test-lowest: export OPENBLAS_NUM_THREADS := 1

# Quick tests that between them call every dependency.
QUICK := tests/pictures tests/descriptors tests/catalogue tests/python/test_plain_data.py \
	tests/reports tests/encoders/test_machinery.py tests/encoders/test_reader.py \
	tests/web/test_api.py::test_changes_are_picked_up_and_the_token_outlives_a_restart \
	tests/duplicates/test_cleaning.py tests/test_released.py

.PHONY: demo test test-lowest lint docs

demo: .venv/.runs
	$(BIN)/python examples/samples.py .demo
	LOOKALIKE_HOME=.demo/store $(BIN)/lookalike search .demo/cropped.jpg --in .demo/pictures \
		--profile $(PROFILE) -k 11 --sheet .demo/sheet.png

test: .venv/.develops
	$(BIN)/python $(PYTEST)

# The quick tests, with each dependency at the lowest version that pyproject.toml allows.
test-lowest: .venv/.develops
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .lowest
	$(BIN)/uv pip compile --quiet --python .lowest --resolution lowest-direct pyproject.toml \
		--extra raw --extra jxl --extra cluster --output-file .lowest/versions.txt
	$(BIN)/uv pip install --quiet --python .lowest --constraints .lowest/versions.txt -e ".[dev]"
	$(BIN:.venv%=.lowest%)/python $(PYTEST) $(QUICK) -m "not data and not peers"

lint: .venv/.develops
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src

docs: .venv/.runs
	$(BIN)/python docs/write_commands.py
	$(BIN)/python docs/write_reference.py

.venv/.runs: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/.develops: .venv/.runs
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@
