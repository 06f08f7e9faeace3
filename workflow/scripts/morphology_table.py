from job import running

from morphbench.statistics.tables import write_morphology

with running(snakemake) as job:
    write_morphology({path.parent.name: path for path in job.paths("measured")}, job.output)
