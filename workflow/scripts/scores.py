from job import running

from morphbench.planning.records import Run
from morphbench.statistics.scores import write_scores
from morphbench.store import read_json

with running(snakemake) as job:
    run = Run(read_json(job.inputs["study"]), job.results)
    write_scores(run, job.output, job.output.with_name("comparisons.csv"))
