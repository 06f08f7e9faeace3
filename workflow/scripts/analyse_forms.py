from job import running

from morphbench.morphology.corpus import analyse_forms

with running(snakemake) as job:
    analyse_forms(job.inputs["analyser"], job.inputs["corpus"], job.shard, job.settings["shards"], job.output)
