from job import running

from morphbench.corpus.arrays import Corpus
from morphbench.embeddings.pieces import train_pieces

with running(snakemake) as job:
    train_pieces(Corpus(job.inputs["corpus"]), int(snakemake.wildcards.size), job.output)
