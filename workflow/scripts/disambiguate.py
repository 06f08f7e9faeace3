from job import running

from morphbench.morphology.corpus import disambiguate_shard

with running(snakemake) as job:
    inputs = job.inputs["analyser"], job.inputs["corpus"], job.paths("lexicons")
    disambiguate_shard(*inputs, job.shard, job.settings["shards"], job.output)
