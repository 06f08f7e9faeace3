from job import running

from morphbench.planning.records import Run
from morphbench.report.examples import write_examples
from morphbench.store import read_json

with running(snakemake) as job:
    run = Run(read_json(job.inputs["study"]), job.results)
    write_examples(run, job.output)
