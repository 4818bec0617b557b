PYTHON ?= python3
BIN := .venv/bin
# Compiling everything would double the time of an install, so Python compiles what it imports, and must keep it.
unexport PYTHONDONTWRITEBYTECODE
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: run test test-windows pytest lint clients openapi bench bench-scale bench-gpu accuracy

run: .venv/.product
	$(BIN)/wordbridge demo

# The linters use the time in which tests wait for servers.
test: .venv/.dev
	$(MAKE) --jobs 2 lint pytest

# One thread for each test process: two pools that spin while they wait starve one another.
pytest: clients
	scripts/system-tools redis-server chromium curl jq lucene
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal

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

clients: .venv/.dev
	scripts/system-tools npm
	$(BIN)/openapi-python-client generate --path openapi.json --output-path clients/python --overwrite --fail-on-warning
	cd clients/typescript && npm ci --no-audit --no-fund && npm run build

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
