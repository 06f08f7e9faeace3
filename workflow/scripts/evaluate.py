from job import running

from morphbench.tasks.evaluate import evaluate

with running(snakemake) as job:
    evaluate(job.inputs, job.settings, job.seed, job.output)
