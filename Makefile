# Every target does its own set-up: Python 3.11 or later and make are all that it needs.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready
# Without its bytecode, every process that a test starts would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: docs reference demo test branches lint wheel bench evidence pins sdk

demo: $(READY)
	$(BIN)/surefoot demo

test: $(READY)
	$(BIN)/python -m pytest -q -n 2 --dist loadgroup $(TESTS)

# Fails unless the quick tests take every branch of the rules, the gates, Limits and the audit's rules.
branches: $(READY)
	$(BIN)/coverage run
	$(BIN)/coverage report

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Builds the manual into out/site. A broken link fails it.
docs: $(READY)
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict

# Writes the pages and the schemas that are made from the code.
reference: $(READY)
	$(BIN)/python -m bench._reference

# Builds the wheel, installs it alone in a new environment, and runs it outside the checkout.
wheel: $(READY)
	$(BIN)/python -m build --wheel --outdir dist .
	set -e; place=$$(mktemp -d); trap 'rm -rf "$$place"' EXIT; \
	$(PYTHON) -m venv "$$place/env"; \
	"$$place/env/bin/pip" install -q -c constraints.txt "$$(ls -t dist/surefoot-*.whl | head -n 1)"; \
	cd "$$place"; env/bin/surefoot demo

# All parts, or some: make bench PART="walking crossing"
bench: $(READY)
	$(BIN)/python -m bench $(PART)

# Unitree's SDK needs Python 3.10 and an older Cyclone DDS. With this environment, the tests run it as the other end.
SDK_PYTHON ?= python3.10
sdk:
	$(SDK_PYTHON) -m venv .venv-sdk
	.venv-sdk/bin/pip install -q cyclonedds==0.10.2 "numpy<2"

# Simulates the trials behind the built-in admitted sets. All, or some: make evidence SITES=yard STEPS="walk fall"
evidence: $(READY)
	$(BIN)/python -m bench._evidence

# Pins the newest versions that pyproject.toml allows.
pins:
	set -e; place=$$(mktemp -d); trap 'rm -rf "$$place"' EXIT; \
	$(PYTHON) -m venv "$$place"; "$$place/bin/pip" install -q -e ".[all,dev]"; \
	"$$place/bin/pip" freeze --exclude-editable > constraints.txt

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -c constraints.txt -e ".[all,dev]"
	touch $@
