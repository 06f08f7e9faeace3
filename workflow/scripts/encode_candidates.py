from job import running

from morphbench.embeddings.features import write_features
from morphbench.store import Stored

with running(snakemake) as job:
    forms = Stored(job.inputs["vocabulary"]).forms[: job.settings["candidates"]]
    write_features(job.inputs["encoder"], [[form] for form in forms], job.settings, job.output)
