from job import running

from morphbench.store import write_json

with running(snakemake) as job:
    write_json(job.output, job.settings)
