PYTHON ?= python$(shell cat .python-version)
PROFILE ?= classic
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

# One process for each core. BLAS threads of their own would only spin against one another.
PYTEST := -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile \
	--no-loadscope-reorder --durations 10
test: export OPENBLAS_NUM_THREADS := 1

.PHONY: demo test lint docs

demo: .venv/.runs
	$(BIN)/python examples/samples.py .demo
	LOOKALIKE_HOME=.demo/store $(BIN)/lookalike search .demo/cropped.jpg --in .demo/pictures \
		--profile $(PROFILE) -k 11 --sheet .demo/sheet.png

test: .venv/.develops
	$(BIN)/python $(PYTEST)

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
