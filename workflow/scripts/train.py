from job import running

from morphbench.embeddings.train import train_embedding
from morphbench.embeddings.views import Materials

with running(snakemake) as job:
    materials = Materials(**job.inputs)
    arguments = job.settings, materials, job.seed, snakemake.threads
    job.earlier_seconds = train_embedding(*arguments, job.output, job.destination)
