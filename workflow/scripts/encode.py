from job import running

from morphbench.corpus.encode import encode_shard
from morphbench.spelling import Spelling

with running(snakemake) as job:
    encode_shard(
        job.inputs["text"],
        Spelling(**job.settings["spelling"]),
        job.shard,
        job.settings["shards"],
        job.output,
    )
