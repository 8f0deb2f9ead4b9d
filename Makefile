# Each target sets up what it needs in ./.venv. Set-up writes to standard error and leaves standard input unread.

RECENT := import sys; sys.exit(sys.version_info < (3, 11))
PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$python -c '$(RECENT)' 2>/dev/null && echo $$python && break; done)
BIN := .venv/bin

.PHONY: demo test test-neural lint

demo: .venv/has-base
	@$(BIN)/blether demo

test: .venv/has-test
	$(BIN)/pytest -n 2 --ignore tests/neural

# This installs PyTorch, and downloads a model of 270 MB.
test-neural: .venv/has-neural
	$(BIN)/pytest tests/neural

lint: .venv/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/has-test: EXTRAS := [test]
.venv/has-neural: EXTRAS := [test,neural]
.venv/has-lint: EXTRAS := [test,lint]
.venv/has-base .venv/has-test .venv/has-neural .venv/has-lint: pyproject.toml | $(BIN)/pip
	@echo "Installing blether$(EXTRAS) in .venv" >&2
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.$(EXTRAS)' </dev/null >&2
	@touch $@

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "blether needs Python 3.11 or newer; name yours with PYTHON=..." >&2; exit 1; }
	@$(PYTHON) -m venv .venv </dev/null >&2
