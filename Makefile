# Needs Python 3.11 or later. `make messages` also needs GNU gettext.

PYTHON ?= python3
BIN := .venv/bin
CATALOGUE := locale/zh_Hans/LC_MESSAGES/django
# Tools that load Django's settings must not make, or touch, a real data folder.
SCRATCH := env -u DATABASE_URL AIDPORTAL_DATA=.venv/scratch
# uv installs far faster than pip, but does not read pip's settings: hand it the mirror, if there is one.
MIRROR = $(or $(PIP_INDEX_URL),$(shell $(BIN)/pip config get global.index-url 2>/dev/null))
INSTALL = $(BIN)/uv pip install --quiet --python $(BIN)/python $(addprefix --default-index=,$(MIRROR))

.PHONY: demo test lint messages requirements

demo: .venv/installed
	$(BIN)/aidportal demo $(ARGS)

# Many tests start the program. Without bytecode, each would compile Django and pandas again.
test: .venv/installed-dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses=auto --maxprocesses=8 --dist=worksteal $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(SCRATCH) $(BIN)/mypy
	$(BIN)/lint-imports
	$(SCRATCH) $(BIN)/aidportal makemigrations --check --dry-run

messages: .venv/installed
	$(SCRATCH) $(BIN)/aidportal makemessages --locale=zh_Hans --no-location --no-obsolete --no-wrap \
		--ignore=tests --ignore=benchmarks --ignore=build --ignore=dist
	msgfmt --check-format --output-file=$(CATALOGUE).mo $(CATALOGUE).po

# Keeps the versions already pinned; ARGS=--upgrade moves them.
requirements: $(BIN)/uv
	$(BIN)/uv pip compile --quiet pyproject.toml --universal --python-version=3.11 --fork-strategy=fewest \
		--no-annotate --custom-compile-command="make requirements" --output-file=requirements.txt $(ARGS)

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/uv
	@echo "Installing into .venv"
	@$(INSTALL) --requirement requirements.txt --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	@echo "Installing the development tools"
	@$(INSTALL) --requirement requirements.txt --editable ".[dev]"
	@touch $@
