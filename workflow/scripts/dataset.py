from job import running

from morphbench.corpus.arrays import Corpus
from morphbench.datasets.prepare import Tools, prepare
from morphbench.store import Stored

with running(snakemake) as job:
    corpus, vocabulary = Corpus(job.inputs["corpus"]), Stored(job.inputs["vocabulary"])
    tools = Tools(corpus, vocabulary, job.inputs.get("analyser"), job.inputs["segmenter"])
    prepare(snakemake.wildcards.dataset, job.settings, tools, job.output)
