from job import running

from morphbench.morphology.corpus import merge_shards

with running(snakemake) as job:
    merge_shards(job.inputs["corpus"], job.paths("lexicons"), job.paths("shards"), job.output)
