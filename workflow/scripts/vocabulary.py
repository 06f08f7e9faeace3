from job import running

from morphbench.corpus.arrays import Corpus
from morphbench.morphology.jobs import build_vocabulary

with running(snakemake) as job:
    tools = job.inputs.get("analyser"), job.inputs["segmenter"]
    build_vocabulary(Corpus(job.inputs["corpus"]), *tools, job.settings, job.output)
