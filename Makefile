PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
BENCH_VENV := .venv-bench
LOCK_VENV := .venv-lock
INSTALL := pip install --quiet --prefer-binary --constraint constraints.txt

.DEFAULT_GOAL := help
.PHONY: help run cluster kernels test test-fast land sources bench screenshots lock lint format

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: $(VENV)/.play ## Serve the game (options go in ARGS, such as ARGS="--port 9000")
	@$(BIN)/terrasweep serve $(ARGS)

cluster: $(VENV)/.cluster ## Serve it from two nodes on PostgreSQL and NATS, behind nginx, until Ctrl-C
	@$(BIN)/python -m scripts.cluster $(ARGS)

# Or each of the tests' workers would compile them at the same time.
kernels: $(VENV)/.dev
	$(BIN)/python -c 'from terrasweep.runtime.warm_up import warm_up; warm_up()'

# With no Node, the tests that need it or Leaflet are skipped. Browsers and servers often wait, so three fill two cores.
test: kernels $(if $(shell command -v npm),node_modules/.installed) ## Run the tests
	$(BIN)/pytest --numprocesses=3 --dist=loadfile --no-loadscope-reorder $(ARGS)

test-fast: kernels $(if $(shell command -v npm),node_modules/.installed) ## Run the quick tests, in under two minutes
	$(BIN)/pytest --numprocesses=2 --dist=loadfile --fast -rfE $(ARGS)

land: $(VENV)/.land ## Rebuild Earth's mask in data/ from Natural Earth
	$(BIN)/python scripts/build_land.py $(ARGS)

sources: $(VENV)/.land ## Download Natural Earth again, and check it against its checksums
	$(BIN)/python scripts/fetch_sources.py $(ARGS)

bench: $(BENCH_VENV)/.peers ## Measure Terrasweep beside its peers (ARGS=--all runs every group)
	$(BENCH_VENV)/bin/python -m benchmarks $(ARGS)

screenshots: $(VENV)/.dev ## Take the pictures of the page in docs/images again (ARGS="close phone" takes some)
	$(BIN)/python -m harness.screenshots $(ARGS)

# rasterio is left out: its latest releases have no wheels for older Macs, where an earlier one beats a compile.
lock: | $(LOCK_VENV)/bin/pip ## Fit constraints.txt to pyproject.toml (ARGS=--upgrade takes the newest versions)
	$(LOCK_VENV)/bin/pip install --quiet uv
	$(LOCK_VENV)/bin/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --all-extras \
		--no-emit-package rasterio --no-annotate --custom-compile-command 'make lock' --output-file constraints.txt $(ARGS)

lint: $(VENV)/.dev node_modules/.installed ## Check style and types, and that the page suits the oldest browsers
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python -m scripts.wire_types --check
	node_modules/.bin/biome check --error-on-warnings
	node_modules/.bin/tsc
	node scripts/browsers/check.js src/terrasweep/web
	@# Biome does not see the imports of types, which are in comments.
	! grep -rnE '"[./]*(planet|classic)/.*\.js"' src/terrasweep/web/kit src/terrasweep/web/classic

format: $(VENV)/.dev node_modules/.installed ## Reformat Python and JavaScript, and write the page's wire types
	$(BIN)/ruff check --fix --select I
	$(BIN)/ruff format
	$(BIN)/python -m scripts.wire_types
	node_modules/.bin/biome check --write

%/bin/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Terrasweep needs Python 3.11 or later: name one with make PYTHON=..." >&2; exit 1; }
	$(PYTHON) -m venv $*

$(VENV)/.play: EXTRAS :=
$(VENV)/.land: EXTRAS := [land]
$(VENV)/.cluster: EXTRAS := [cluster]
$(VENV)/.dev: EXTRAS := [land,cluster,dev]
$(VENV)/.play $(VENV)/.land $(VENV)/.cluster $(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/$(INSTALL) --editable '.$(EXTRAS)'
	@touch $@

# A peer that will not install shows as missing in the table, and is tried again the next time.
$(BENCH_VENV)/.peers: pyproject.toml constraints.txt benchmarks/peers.txt | $(BENCH_VENV)/bin/pip
	$(BENCH_VENV)/bin/$(INSTALL) --editable '.[land,cluster,bench]'
	@has_all=yes; for peer in $$(grep -v '^#' benchmarks/peers.txt); do \
		$(BENCH_VENV)/bin/pip install --quiet "$$peer" || has_all=no; done; \
	if [ $$has_all = yes ]; then touch $@; fi

node_modules/.installed: package-lock.json
	@command -v npm >/dev/null || { echo "Node is missing: install version 20 or later, with npm, from nodejs.org." >&2; exit 1; }
	npm ci --silent --no-audit --no-fund
	@touch $@
