PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: run test lint bench weights messages samples clean

run: $(VENV)/.installed
	$(BIN)/pauchok run --deals 2000 --player random,greedy,planner --out results/run

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict -p pauchok
	$(BIN)/lint-imports

# One by name: make bench NAME=solver. With a peer: make bench ARGS="--pysolfc ../PySolFC"
bench: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks $(NAME) $(ARGS)

weights: $(VENV)/.installed-dev
	$(BIN)/python -m pauchok.engine.training --seed $(or $(SEED),0)

# Adds new messages to the catalogues, and drops stale ones.
messages: $(VENV)/.installed
	mkdir -p build
	$(BIN)/pybabel -q extract -F pyproject.toml -k deferred -c Translators: --add-location file \
		--ignore-dirs '.* build pauchok' --project pauchok -o build/messages.pot .
	$(BIN)/pybabel -q update -i build/messages.pot -d reports/locales -w 100 --ignore-obsolete \
		--no-fuzzy-matching --ignore-pot-creation-date

# The finished reports and the README's figure, under docs/.
samples: $(VENV)/.installed
	$(BIN)/pauchok report --out results/report
	$(BIN)/pauchok report results/report --lang ru
	cp results/report/index.html docs/report.html
	cp results/report/index.ru.html docs/report.ru.html
	cp results/report/figures/overview.svg results/report/figures/overview.ru.svg docs/

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet -e .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet -e '.[cluster,dev,gym,train]'
	touch $@ $(VENV)/.installed

clean:
	rm -rf $(VENV) build dist *.egg-info
