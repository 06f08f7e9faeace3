from job import running

from morphbench.planning.records import Run
from morphbench.statistics.tables import write_costs
from morphbench.store import read_json

with running(snakemake) as job:
    run = Run(read_json(job.inputs["study"]), job.results)
    write_costs(run, job.output)
