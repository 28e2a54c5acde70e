PYTHON ?= python3
BIN := .venv/bin
EXTENSION := vscode-extension
NPM := npm --prefix $(EXTENSION) --silent
VSCE := "$(CURDIR)/$(EXTENSION)/node_modules/.bin/vsce" package --no-dependencies --allow-missing-repository --skip-license
# The extension's tools need Node 20.19 or newer. Without it, the rest of `make test` still works.
HAS_NODE := npm --version >/dev/null 2>&1 && node -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 100 + +b < 2019 ? 1 : 0)'

.PHONY: demo test soak bench agents lint lint-extension vsix schemas docs screenshots drift

demo: .venv/installed
	@sh examples/demo.sh "$(CURDIR)/$(BIN)/hook-lsp"

test: lint
	$(BIN)/pytest -q -n auto -rfEs

soak: .venv/installed
	SOAK_ROUNDS=20 SOAK_SEEDS="$(or $(SEEDS),1 2 3)" $(BIN)/pytest -q -s tests/stress/test_soak.py

# An installer byte-compiles the package, and a checkout may not have been.
bench: .venv/installed benchmarks/node_modules/installed
	@$(BIN)/python -m compileall -q hook_lsp
	@$(BIN)/python -m benchmarks $(ROWS)

agents: tests/agents/node_modules/installed

drift: .venv/installed agents
	$(BIN)/python -m tools.recording drift $(if $(SAMPLE),--sample $(SAMPLE)) $(FILES)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --package hook_lsp --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports
	@if $(HAS_NODE); then $(MAKE) --no-print-directory lint-extension; \
	else echo "Skipped the VS Code extension's lint: install Node.js 20.19 or newer, with npm."; test -z "$$CI"; fi

lint-extension: $(EXTENSION)/node_modules/installed
	$(NPM) run lint

vsix: dist/hook-lsp.vsix

dist/hook-lsp.vsix: $(EXTENSION)/node_modules/installed $(EXTENSION)/README.md pyproject.toml \
		$(shell find hook_lsp $(EXTENSION)/src $(EXTENSION)/media -type f ! -name '*.pyc') | .venv/installed
	mkdir -p dist
	rm -rf $(EXTENSION)/wheel
	$(BIN)/hatchling build --target wheel --directory $(EXTENSION)/wheel
	$(NPM) run bundle -- src/extension.ts --minify --keep-names --outdir=out
	cd $(EXTENSION) && $(VSCE) --out ../$@

dist/test-agent.vsix: $(EXTENSION)/node_modules/installed $(addprefix $(EXTENSION)/test-agent/,agent.ts package.json)
	mkdir -p dist
	$(NPM) run bundle -- test-agent/agent.ts --outdir=test-agent/out
	cd $(EXTENSION)/test-agent && $(VSCE) --out ../../$@

schemas: .venv/installed
	rm -rf schemas
	$(BIN)/python -m tools.schemas schemas
	$(BIN)/python -m tools.clients

docs: .venv/installed
	$(BIN)/python -m tools.checks_page docs/checks.md

screenshots: .venv/installed
	$(BIN)/pytest -q tests/editors/vscode/screenshots.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

$(EXTENSION)/node_modules/installed: $(EXTENSION)/package.json $(EXTENSION)/package-lock.json
	npm --prefix $(EXTENSION) ci --ignore-scripts --no-audit --no-fund --loglevel error
	touch $@

tests/agents/node_modules/installed: tests/agents/package.json tests/agents/package-lock.json
	npm --prefix tests/agents ci --engine-strict --ignore-scripts --no-audit --no-fund --loglevel error
	touch $@

benchmarks/node_modules/installed: benchmarks/package.json benchmarks/package-lock.json
	npm --prefix benchmarks ci --ignore-scripts --no-audit --no-fund --loglevel error
	touch $@
