# Under pyenv, python3 fails in this directory unless the version in .python-version is installed.
PYTHON ?= $(shell python3 -c 'import sys; print(sys.executable)' 2>/dev/null || \
	(cd / && python3 -c 'import sys; print(sys.executable)'))
# `make CONDA=` installs with pip alone.
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool) >/dev/null && echo $(tool))) $(MAMBA_EXE))
CORES ?= all
BIN := .venv/bin
PYTHON_VERSION := $(shell cat .python-version)
GENSIM := gensim=4.4.0
CREATED := .venv/created-$(PYTHON_VERSION)
INSTALLED := .venv/installed

.PHONY: install demo test test-system test-gpu lint format bench

install: $(INSTALLED)
	@$(BIN)/python -c 'import gensim' 2>/dev/null || \
		echo 'Left out gensim: to get it, put micromamba, mamba or conda on PATH and run `make install` again.'

$(CREATED):
	"$(PYTHON)" -m venv --clear .venv
	touch $@

# gensim has a build only on conda-forge, so .venv is layered over a conda environment that holds it.
$(CREATED)-gensim:
	rm -rf .venv
	"$(CONDA)" create --yes --quiet --prefix "$(CURDIR)/.venv/conda" --override-channels --channel conda-forge \
		python=$(PYTHON_VERSION) $(GENSIM)
	.venv/conda/bin/python -m venv --system-site-packages .venv
	touch $(CREATED) $@

$(INSTALLED): $(CREATED)$(if $(CONDA),-gensim) pyproject.toml requirements.txt
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable '.[dev]'
	touch $@

demo: $(INSTALLED)
	@$(BIN)/snakemake --cores $(CORES) --quiet rules --configfile config/demo.yaml
	@echo $(CURDIR)/results/demo/report.html

test: $(INSTALLED)
	$(BIN)/pytest

test-system: $(INSTALLED)
	$(BIN)/pytest -m system

test-gpu: $(INSTALLED)
	$(BIN)/python -c 'from morphbench.hardware import choose_device; choose_device("cuda")'
	$(BIN)/pytest tests/gpu tests/embeddings/native/test_gpu.py tests/tasks/test_neural.py
	$(BIN)/python benchmarks/gpu.py

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

format: $(INSTALLED)
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
	$(BIN)/python -m morphbench.config.reference
	$(BIN)/snakefmt Snakefile workflow/rules

bench: $(INSTALLED)
	$(BIN)/snakemake morphology $(addprefix results/starter/tr/datasets/,syntactic semantic pos) --cores $(CORES) --quiet rules
	$(BIN)/python benchmarks/disambiguation.py --study results/starter
	$(BIN)/python benchmarks/training.py --study results/starter
	$(BIN)/python benchmarks/crf.py
	$(BIN)/python benchmarks/analogy.py
	$(BIN)/python benchmarks/encoder.py --study results/starter
