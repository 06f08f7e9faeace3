from job import running

from morphbench.corpus.arrays import Corpus
from morphbench.morphology.jobs import build_segmenter

with running(snakemake) as job:
    build_segmenter(Corpus(job.inputs["corpus"]), job.settings, job.output)
