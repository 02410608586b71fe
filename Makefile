# Each target works from a bare checkout: it needs only Python 3.11+ and make.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
WEB_APP := va_project/webapp/index.html
FRONTEND := $(shell find frontend -name node_modules -prune -o -type f ! -name openapi.json ! -name schema.d.ts -print)
# Runs a command with a Node.js on PATH: the system's if it is new enough, or else one from conda-forge.
NODE := "$(BIN)/python" "$(CURDIR)/infra/tools.py" node
# Every service and every `va` command would compile the project afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test pytest chromium lint constraints check-install

run: .venv/installed $(WEB_APP)
	@exec "$(BIN)/va" up $(if $(VIDEOS),"$(patsubst ~/%,$(HOME)/%,$(VIDEOS))",--demo) $(if $(PORT),--port $(PORT))

# The checks run beside the tests, which spend much of their time waiting for services.
test:
	$(MAKE) --jobs=2 --keep-going --no-print-directory chromium pytest lint

# Files are taken in order, so that the quick tests of the algorithms come last and fill the gaps.
pytest: .venv/installed-dev $(WEB_APP) chromium
	"$(BIN)/python" infra/tools.py browser "$(BIN)/pytest" --numprocesses=2 --dist=loadfile --no-loadscope-reorder

chromium:
	$(PYTHON) infra/tools.py debian_chromium

lint: .venv/installed-dev frontend/node_modules/.package-lock.json
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/lint-imports" --no-cache
	"$(BIN)/mypy"
	"$(BIN)/python" manage.py spectacular --validate --fail-on-warn --format openapi-json --file frontend/openapi.json
	cd frontend && $(NODE) npm run --silent types && $(NODE) npm run --silent check

# Installs a wheel and this commit's git URL into a new environment, and runs each. It takes minutes.
check-install: .venv/installed-dev
	"$(BIN)/python" -m tests.infra.installing

# Records the versions now installed as the ones that the other targets install.
constraints: .venv/installed-dev
	"$(BIN)/pip" freeze --exclude-editable | sed 's/+.*//' > constraints.txt

.venv/installed: pyproject.toml constraints.txt
	test -x "$(BIN)/pip" || $(PYTHON) -m venv .venv
	"$(BIN)/pip" install --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	"$(BIN)/pip" install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

frontend/node_modules/.package-lock.json: frontend/package-lock.json | .venv/installed
	cd frontend && $(NODE) npm ci

$(WEB_APP): frontend/node_modules/.package-lock.json $(FRONTEND)
	cd frontend && $(NODE) npm run --silent build
