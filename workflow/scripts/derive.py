from job import running

from morphbench.embeddings.derive import derive_embedding

with running(snakemake) as job:
    derive_embedding(job.settings, job.inputs, job.output)
