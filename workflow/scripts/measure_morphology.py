from job import running

from morphbench.corpus.arrays import Corpus
from morphbench.morphology.jobs import measure

with running(snakemake) as job:
    tools = job.inputs.get("analyser"), job.inputs.get("segmenter")
    measure(Corpus(job.inputs["corpus"]), *tools, job.settings, job.output)
