from job import running

from morphbench.planning.records import Run
from morphbench.report.page import write_report
from morphbench.store import read_json

with running(snakemake) as job:
    run = Run(read_json(job.inputs["study"]), job.results)
    write_report(run, job.results, job.output.parent)
