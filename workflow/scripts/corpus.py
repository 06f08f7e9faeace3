from job import running

from morphbench.corpus.encode import merge_shards
from morphbench.spelling import Spelling

with running(snakemake) as job:
    merge_shards(job.paths("shards"), Spelling(**job.settings["spelling"]), job.settings["held_out"], job.output)
