PYTHON ?= python3
BIN := .venv/bin
# Compiling everything would double the time of an install, so Python compiles what it imports, and must keep it.
unexport PYTHONDONTWRITEBYTECODE
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt
# One thread for each test process: two pools that spin while they wait starve one another.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: run test test-quick test-windows pytest pytest-quick lint clients openapi bench bench-scale bench-gpu accuracy

run: .venv/.product
	$(BIN)/wordbridge demo

# The linters use the time in which tests wait for servers.
test: .venv/.dev
	$(MAKE) --jobs 2 lint pytest

test-quick: .venv/.dev
	$(MAKE) --jobs 2 lint pytest-quick

pytest: clients
	scripts/system-tools redis-server chromium curl jq lucene
	$(PYTEST)

pytest-quick: .venv/.dev
	$(PYTEST) tests/app/test_api.py tests/app/test_commands.py tests/app/test_extract.py tests/test_imports.py \
		tests/models --ignore tests/models/test_methods.py

# Not part of `test`: it downloads Wine, Windows Python and every Windows wheel.
test-windows:
	scripts/wine-python -m pytest --confcutdir tests/windows -p no:cacheprovider tests/windows

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

openapi: .venv/.product
	$(BIN)/python -m wordbridge.api.application > openapi.json

clients: .venv/.dev clients/typescript/node_modules/.package-lock.json
	scripts/system-tools npm
	$(BIN)/openapi-python-client generate --path openapi.json --output-path clients/python --overwrite --fail-on-warning
	cd clients/typescript && npm run build

clients/typescript/node_modules/.package-lock.json: clients/typescript/package-lock.json
	scripts/system-tools npm
	cd clients/typescript && npm ci --no-audit --no-fund

# VECTORS and DICTIONARIES are folders; docs/benchmarks.md says what they hold.
accuracy: .venv/.product
	$(BIN)/python -m benchmarks.accuracy $(VECTORS) $(DICTIONARIES) $(FLAGS)

bench: .venv/.dev
	scripts/system-tools wrk
	$(BIN)/python -m benchmarks.speed $(VECTORS) $(DICTIONARIES) $(FLAGS)

bench-scale: .venv/.dev
	scripts/system-tools wrk
	$(BIN)/python -m benchmarks.scale $(FLAGS)

bench-gpu: .venv/.product
	$(BIN)/python -m benchmarks.gpu

.venv/.product: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable '.[encoder,text]'
	touch $@

.venv/.dev: .venv/.product requirements/dev.txt
	$(INSTALL) --requirement requirements/dev.txt
	touch $@
