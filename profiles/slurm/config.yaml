# snakemake --profile profiles/slurm

# Name your account and partitions here. On a cluster with no GPU, delete the last of the three lines.
default-resources:
  slurm_account: my-account
  slurm_partition: cpu
  gpu_partition: gpu

executor: slurm
jobs: 200
retries: 2
keep-going: true
latency-wait: 60
# Jobs of a few seconds are submitted this many at a time, and run side by side.
group-components: {small: 8}
# With the default, sacct, a cancelled job is waited for forever.
slurm-status-command: squeue
