import os
from contextlib import redirect_stderr

from job import running

from morphbench.sources.encoders import fetch_encoder
from morphbench.store import write_json

with os.fdopen(os.dup(2), "w") as terminal, running(snakemake) as job, redirect_stderr(terminal):
    job.result = fetch_encoder(job.settings["model"])
    write_json(job.output, job.result)
