from morphbench.config.study import WORD_TASKS
from morphbench.planning import machine
from morphbench.planning import resources as estimates
from morphbench.planning.plan import job_key

# How many jobs share one of this machine's GPUs.
GPU_JOBS = 4
# The priority of the longest chain of jobs, which ends in the encoders. Left for last, it would idle the other cores.
EARLY = 1
# That of downloads. Snakemake prefers jobs with large inputs, so a dead link would show only after the trainings.
FIRST = 2


def own_settings(rulename, wildcards):
    return plan.jobs.get(job_key(rulename, dict(wildcards.items())), {})


def request(rulename, wildcards, input, threads):
    on_gpu = bool(gpus(wildcards, rulename) or gpu_users(wildcards, rulename))
    job = estimates.Job(own_settings(rulename, wildcards), dict(input.items()), threads, on_gpu, not ON_ONE_MACHINE)
    return estimates.request(rulename, job)


def memory(wildcards, input, threads, attempt, rulename):
    return request(rulename, wildcards, input, threads)[0] * 2 ** (attempt - 1)


def minutes(wildcards, input, threads, attempt, rulename):
    return request(rulename, wildcards, input, threads)[1] * 2 ** (attempt - 1)


def training_threads(wildcards):
    wanted = variant(wildcards)
    return wanted.training.threads if wanted.recipe.method == "train" else 1


def from_profile(name):
    """One of `default-resources`, or None."""
    given = workflow.resource_settings.default_resources
    defaults = dict(argument.split("=", 1) for argument in given.args) if given else {}
    return defaults.get(name)


def device(rulename, wildcards):
    own = own_settings(rulename, wildcards)
    return own.get("training", own).get("device", "cpu")


def gpus(wildcards, rulename):
    """What a job asks the cluster for. The submit host has no GPU, so `auto` follows the profile."""
    wanted = device(rulename, wildcards)
    return 1 if CPU_PARTITION and (wanted == "cuda" or (wanted == "auto" and GPU_PARTITION)) else None


def partition(wildcards, rulename):
    return GPU_PARTITION if GPU_PARTITION and gpus(wildcards, rulename) else CPU_PARTITION


def gpu_users(wildcards, rulename):
    """1 for a job that uses a GPU of this machine."""
    return 1 if LOCAL_GPUS and device(rulename, wildcards) != "cpu" else None


def small_jobs(*names):
    """A group waits for all of its inputs. With one for each embedding, a failed training holds up no other."""
    group = "-".join(["small", *names])
    workflow.parent_groupids[group] = "small"
    return group


def lift_default_rate_limit():
    """Under a rate limit, Snakemake starts an endless timer for each job that finishes, and by the end of a study
    these take a core. Its default of 100 jobs a second has no off switch. A limit that the user chose stays."""
    limiter = workflow.scheduler.job_rate_limiter
    if limiter and (limiter.max_jobs, limiter.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None


def share_machine():
    """Its jobs share its memory and its GPUs, unless --resources says how much. Returns those limits."""
    global ON_ONE_MACHINE, LOCAL_GPUS
    ON_ONE_MACHINE, LOCAL_GPUS = True, machine.gpus()
    limits = {"mem_mb": machine.megabytes(), "gpu_users": GPU_JOBS * max(1, LOCAL_GPUS)}
    return {name: workflow.global_resources.setdefault(name, most).value for name, most in limits.items()}


def limit_local_run():
    """With both --cores and --jobs, a local run looks like one on a cluster until its scheduler exists."""
    if workflow.local_exec and not ON_ONE_MACHINE:
        limits = share_machine()
        workflow.scheduler.global_resources.update(limits)
        workflow.scheduler.resources.update(limits)


def word_task_group(wildcards):
    return small_jobs(wildcards.language, wildcards.embedding) if task(wildcards) in WORD_TASKS else None


CPU_PARTITION, GPU_PARTITION = from_profile("slurm_partition"), from_profile("gpu_partition")
ON_ONE_MACHINE, LOCAL_GPUS = False, 0

# A run on a cluster always has `nodes`.
if workflow.resource_settings.nodes is None and not workflow.remote_exec:
    share_machine()
