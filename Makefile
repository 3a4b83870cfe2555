# Every target needs only Python 3.11+ and make, and builds .venv from pinned versions.
PYTHON ?= python3
BIN := .venv/bin
USERS := .venv/notebooks.installed
DEVELOPERS := .venv/dev.installed
PUBLISHERS := .venv/site.installed
SITE_TESTERS := .venv/browser.installed
SCRATCH ?= build/from-scratch

.PHONY: reproduce figure lab site site-test test check oldest lint bench from-scratch

reproduce: $(USERS)  ## Execute the notebooks, and publish them with figures/ and the register.
	$(BIN)/python notebooks/execute.py --publish

figure: $(USERS)  ## make figure NAME=02_expert_3bv WIDTH=3.4 FILE=expert.pdf; with no name, a list.
	@PYTHONPATH=notebooks $(BIN)/python -m _publishing.figure $(NAME) $(if $(WIDTH),--width $(WIDTH)) $(if $(FILE),-o "$(FILE)")

lab: $(USERS)  ## Open notebook 00 in JupyterLab.
	$(BIN)/python -m jupyterlab --config tools/lab/config.py

site: $(PUBLISHERS)  ## Build build/site from the docs, the docstrings and the saved notebooks.
	$(BIN)/python tools/site/build.py

site-test: site $(USERS) $(SITE_TESTERS)  ## Test the site and JupyterLab in Chromium, from the PATH.
	$(BIN)/python -m pytest tests/site

from-scratch: $(USERS)  ## Compute all of data/ again, and compare. Run it again to resume.
	MSRESEARCH_OUTPUT=$(SCRATCH) $(BIN)/python notebooks/execute.py --publish --jobs 1
	$(BIN)/python notebooks/_publishing/compare.py data $(SCRATCH)/data

test: $(DEVELOPERS)  ## The quick tests.
	$(BIN)/python -m pytest -n 2 --dist loadfile

check: $(DEVELOPERS)  ## Execute the notebooks, and verify data/ and the register.
	$(BIN)/python -m pytest -n 2 -m record

oldest:  ## A short test on the oldest dependencies allowed. Their wheels need Python 3.11 or 3.12.
	$(PYTHON) -m venv build/oldest
	sed -n 's/^    "\([a-z-]*\)>=\([0-9.]*\)",$$/\1==\2/p' pyproject.toml > build/oldest/pins.txt
	build/oldest/bin/python -m pip install --quiet -c build/oldest/pins.txt -e . hypothesis pytest-timeout
	NUMBA_CACHE_DIR=build/oldest/compiled build/oldest/bin/python -m pytest \
		msresearch --ignore=msresearch/study tests/test_promises.py tests/runs/test_computing.py tests/plot/test_plot.py \
		tests/solver/test_reasons.py

lint: $(DEVELOPERS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(DEVELOPERS)  ## Speed and memory, beside the peers.
	$(BIN)/python tools/benchmarks/run.py

$(USERS): EXTRAS := notebooks
$(DEVELOPERS): EXTRAS := notebooks,cluster,dev
$(PUBLISHERS): EXTRAS := site
$(SITE_TESTERS): EXTRAS := dev,browser
$(USERS) $(DEVELOPERS) $(PUBLISHERS) $(SITE_TESTERS): pyproject.toml constraints.txt
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'Python 3.11 or later is needed: make PYTHON=...')"
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[$(EXTRAS)]"
	touch $@ $(if $(findstring notebooks,$(EXTRAS)),$(USERS))
