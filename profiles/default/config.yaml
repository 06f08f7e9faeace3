# Snakemake applies this profile by itself.
# Provenance records decide what runs again. Snakemake needs one trigger, and rules/provenance.smk disables this one.
rerun-triggers: [mtime]
rerun-incomplete: true
# The default scheduler starts a solver for each job.
scheduler: greedy
