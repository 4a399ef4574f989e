PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
TOOLS := .venv/.installed

.PHONY: demo tuned test test-manual test-scripts test-quality test-postgres test-slurm test-wandb test-wheel

$(TOOLS): pyproject.toml
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

demo: $(TOOLS)  ## Restore and score the bundled photos with the real prior.
	$(BIN)/nfcds evaluate --multirun task=sr,denoise data.size=80 --out runs/demo --overwrite

tuned: $(TOOLS)  ## Fit the shipped values again: make tuned IMAGES="thumbnails/ photos/"
	$(BIN)/python benchmarks/tuned_rows.py $(IMAGES) $(SETTINGS)

test: $(TOOLS)  ## Lint, types and tests.
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy
	$(BIN)/pytest --quiet --numprocesses 2 -m "not (manual or quality or wandb)"

test-scripts:  ## Lint the page's JavaScript and CSS. It needs Node.js.
	npx --yes @biomejs/biome@2.6.13 ci --error-on-warnings

test-manual: $(TOOLS)  ## The manual's commands and code, on the Gaussian prior.
	$(BIN)/pytest --quiet --numprocesses 2 -m manual

test-quality: $(TOOLS)  ## Every method on every task, with the real prior.
	$(BIN)/pytest --quiet --numprocesses 2 -m quality

test-postgres: $(TOOLS)  ## The storage tests, against a PostgreSQL server of their own.
	tests/with_postgres.sh $(BIN)/pytest --quiet tests/tuning/test_storage.py

test-slurm: $(TOOLS)  ## Launches, failures and pre-emption, under a SLURM of their own.
	tests/with_slurm.sh $(BIN)/pytest --quiet tests/execution/test_slurm.py

test-wandb: $(TOOLS)  ## Online logging, against a stand-in for W&B's server.
	$(BIN)/pytest --quiet --numprocesses 2 -m wandb

test-wheel: $(TOOLS)  ## Build the wheel, and run it from another directory.
	tests/from_wheel.sh $(abspath $(BIN))
