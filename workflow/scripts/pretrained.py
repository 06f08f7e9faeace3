from job import running

from morphbench.corpus.arrays import Corpus
from morphbench.embeddings.pretrained import import_vectors

with running(snakemake) as job:
    import_vectors(job.settings, job.output, Corpus(job.inputs["corpus"]).words)
