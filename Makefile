PYTHON ?= python3
VENV ?= .venv
OPENSEARCH ?= $(ENRICHER_TEST_OPENSEARCH)
ELASTICSEARCH ?= $(ENRICHER_TEST_ELASTICSEARCH)
CLIENT :=
SEED ?= 1
ROUNDS ?= 3
LANGUAGE := en
BIN := $(VENV)/bin
SERVER := ENRICHER_TEST_OPENSEARCH=$(OPENSEARCH) ENRICHER_TEST_ELASTICSEARCH=$(ELASTICSEARCH)
# Another `elasticsearch` client than the pinned one comes first on the path.
OTHER_CLIENT := $(if $(CLIENT),build/client-$(CLIENT))
PYTEST := $(if $(CLIENT),PYTHONPATH="$(abspath $(OTHER_CLIENT))") $(SERVER) $(BIN)/pytest
PIP := $(BIN)/python -m pip install --disable-pip-version-check --quiet
INSTALL := $(PIP) -c constraints.txt

.PHONY: demo test quick pytest security ml-commons faults bench manual tables tagger scorers check lint types layers format pins
# `test` installs first, and only then runs the checks beside pytest.
ifneq ($(MAKECMDGOALS),pytest check)
.NOTPARALLEL:
endif
# Without cached bytecode, each process that a test starts compiles the package again.
unexport PYTHONDONTWRITEBYTECODE

# It shows the tutorial's collection, unless ARGS names a file or asks for more than the page.
demo: $(VENV)/.runtime
	$(BIN)/enricher demo $(if $(filter-out --keep,$(ARGS)),,docs/foldoc/entries.ndjson.gz) $(ARGS)

test: $(VENV)/.dev
	@$(MAKE) --no-print-directory -j 2 pytest check

quick: $(VENV)/.dev
	$(BIN)/pytest -n 2 -m "not server" $(ARGS)

pytest: $(VENV)/.dev $(OTHER_CLIENT)
	$(PYTEST) -n 4 -m "not faults and not security and not ml_commons" $(ARGS)

security: $(VENV)/.dev $(OTHER_CLIENT)
	$(PYTEST) -n 0 tests/security $(ARGS)

ml-commons: $(VENV)/.dev
	$(BIN)/pytest -n 0 -m ml_commons tests/connect $(ARGS)

faults: $(VENV)/.dev $(OTHER_CLIENT)
	ENRICHER_TEST_SEED=$(SEED) ENRICHER_TEST_ROUNDS=$(ROUNDS) $(PYTEST) -s tests/faults $(ARGS)

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks $(ARGS)

manual: $(VENV)/.dev
	$(BIN)/python -m manual $(ARGS)

tables: $(VENV)/.runtime
	$(BIN)/python -m benchmarks.paper_tables $(ARGS)

# The teachers' packages would break spaCy for everything else, so they are installed apart.
tagger:
	@$(MAKE) --no-print-directory build/teachers/.teachers VENV=build/teachers
	build/teachers/bin/python -m distillation $(LANGUAGE) $(ARGS)

scorers: $(VENV)/.dev
	$(BIN)/python -m fitting.scorers $(ARGS)

check: lint types layers

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

types: $(VENV)/.dev
	@mkdir -p .mypy_cache/sources
	@ln -sfn ../../workers .mypy_cache/sources/enricher_workers
	@ln -sfn ../../mappings .mypy_cache/sources/enricher_mappings
	$(BIN)/mypy

layers: $(VENV)/.dev
	$(BIN)/lint-imports --no-logo

format: $(VENV)/.dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

# Run with the oldest supported Python, whose versions the newer ones can install too.
pins:
	fresh=$$(mktemp -d) && trap 'rm -rf "$$fresh"' EXIT && $(PYTHON) -m venv "$$fresh" && \
	"$$fresh/bin/pip" install --quiet --upgrade -e '.[dev,bench]' && \
	"$$fresh/bin/pip" freeze --exclude-editable > constraints.txt

$(VENV)/.runtime: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing the dependencies into $(VENV); this takes a minute or two." >&2
	$(INSTALL) -e .
	@touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing the development tools into $(VENV); this takes a minute or two." >&2
	$(INSTALL) -e '.[dev]'
	@touch $@ $(VENV)/.runtime

$(VENV)/.bench: $(VENV)/.dev
	@echo "Installing the benchmarks' peers into $(VENV)." >&2
	$(INSTALL) -e '.[bench]'
	@touch $@

# The teachers' own requirements would put an older thinc in place of spaCy's.
$(VENV)/.teachers: $(VENV)/.runtime
	$(INSTALL) 'torch>=2.9' 'transformers>=5' safetensors huggingface_hub
	$(INSTALL) --no-deps spacy-curated-transformers==0.3.1 curated-transformers==0.1.1 curated-tokenizers==0.0.9
	@touch $@

build/client-%: | $(BIN)/pip
	grep -v '^elastic' constraints.txt | $(PIP) -c /dev/stdin --target $@ 'elasticsearch==$*.*'

# pip is the last thing that venv makes, so an interrupted run is made again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	echo "error: '$(PYTHON)' is missing or older than Python 3.11. Name another: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; exit 1; }
	@$(PYTHON) -c 'import ensurepip, venv' 2>/dev/null || { \
	echo "error: '$(PYTHON)' lacks venv or ensurepip. On Debian and Ubuntu: apt-get install python3-venv" >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)
