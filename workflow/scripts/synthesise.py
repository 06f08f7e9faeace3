from job import running

from morphbench.synthetic.files import write_language

with running(snakemake) as job:
    write_language(job.output.parent, snakemake.wildcards.language, job.settings["tokens"])
