PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist loadgroup

.PHONY: run test test-slow check bench messages pins

run: $(READY)
	$(BIN)/ghostpost serve

test: $(READY)
	$(PYTEST) -m "not slow"

test-slow: $(READY)
	$(PYTEST) -m slow

check: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# All of them, or some: make bench ONLY=short, or make bench ONLY="mail api --quick"
bench: $(READY)
	$(BIN)/python -m bench.speed $(ONLY)

# Brings each folder's catalogue in line with its templates: make messages [FOLDERS=games/ghoul]
FOLDERS ?= $(patsubst templates/%/ja.po,%,$(wildcard templates/*/ja.po templates/games/*/ja.po))
messages: $(READY)
	for folder in $(FOLDERS); do \
	  $(BIN)/pybabel -q extract -F babel.cfg --no-location -o .venv/messages.pot templates/$$folder \
	    $$(test $$folder = mail && echo service/render/mail) && \
	  $(BIN)/pybabel -q update -l ja --init-missing --no-fuzzy-matching --ignore-obsolete \
	    --ignore-pot-creation-date -i .venv/messages.pot -o templates/$$folder/ja.po || exit 1; \
	done

$(READY): pyproject.toml requirements/run.txt requirements/dev.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Ghostpost needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements/run.txt -r requirements/dev.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

# Needs uv. Its lock file would record the package index, so the pins are plain requirements.
PIN := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
pins:
	$(PIN) pyproject.toml --output-file requirements/run.txt
	$(PIN) --group dev --constraint requirements/run.txt --output-file requirements/dev.txt
