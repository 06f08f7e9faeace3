from job import running

from morphbench.morphology.jobs import build_analyser

with running(snakemake) as job:
    build_analyser(job.settings["language"], job.settings, job.output)
