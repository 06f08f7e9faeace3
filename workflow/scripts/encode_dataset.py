from job import running

from morphbench.datasets.dataset import Dataset
from morphbench.embeddings.features import Encoded, Features, write_features

with running(snakemake) as job:
    sentences, done = Dataset(job.inputs["dataset"]).sentences(), None
    if "twin" in job.inputs:
        done = Encoded(Dataset(job.inputs["twin"]).sentences(), Features(job.inputs["twin_features"]))
    job.result = {"encoded": write_features(job.inputs["encoder"], sentences, job.settings, job.output, done)}
