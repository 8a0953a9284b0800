PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: book test notebook-test lab browser-test readme bench sync requirements clean

book: $(READY)
	$(BIN)/fracturebook build --fetch

test: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n auto --maxprocesses 4

# Every notebook, used as a student would.
notebook-test: $(READY)
	$(BIN)/pytest -n auto --maxprocesses 4 tests/notebooks/test_lessons.py

# JupyterLab serves the whole project, so that a notebook's links reach the book's pages.
lab: $(READY)
	$(BIN)/jupyter lab . --ContentsManager.preferred_dir=notebooks

# Needs a built book, and Chromium on the PATH or in CHROMIUM.
BOOK ?= _build
browser-test: $(READY)
	BOOK="$(BOOK)" $(BIN)/pytest tests/browser

# After `make book`: write the README's findings and picture from its claims.
readme: $(READY)
	$(BIN)/python -m fracturebook.report.readme "$(BOOK)/claims.csv"

# Peers live in an environment of their own. `make bench ONLY=pcvm` runs one group.
bench: $(BIN)/uv
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python .venv-bench
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv-bench/bin/python -r requirements.txt --group bench
	.venv-bench/bin/python tests/benchmarks $(ONLY)

# Copy the newer half of each notebook pair over the other, which is kept in notebooks/.replaced.
sync: $(READY)
	$(BIN)/python -c "from fracturebook.runner.pairs import sync_all; sync_all()"

requirements: $(BIN)/uv
	$(BIN)/uv export --quiet --no-hashes --no-header --no-annotate -o requirements.txt

clean:
	rm -rf _build

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

$(READY): $(BIN)/uv requirements.txt pyproject.toml
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -r requirements.txt
	touch $@
