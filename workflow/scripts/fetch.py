import os
from contextlib import redirect_stderr
from pathlib import Path

from job import running

from morphbench.sources.download import fetch

# A job's output goes to its log, but progress is for the terminal.
with os.fdopen(os.dup(2), "w") as terminal, running(snakemake) as job, redirect_stderr(terminal):
    access = snakemake.params.access
    job.result = fetch(job.settings | {"url": access["url"]}, job.output, Path(access["cache"]), access["mirror"])
