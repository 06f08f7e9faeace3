from job import running

from morphbench.corpus.extract import extract
from morphbench.sources.source import sources_of

with running(snakemake) as job:
    extract(sources_of(job.settings["sources"]), job.output)
