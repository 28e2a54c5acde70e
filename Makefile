PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint schemas docs

demo: .venv/installed
	@sh examples/demo.sh "$(CURDIR)/$(BIN)/hook-lsp"

test: lint
	$(BIN)/pytest -q -n auto

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

schemas: .venv/installed
	rm -rf schemas
	$(BIN)/python -m hook_lsp.schemas schemas

docs: .venv/installed
	$(BIN)/python -m hook_lsp.checks.codes.page docs/checks.md

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
