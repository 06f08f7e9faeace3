# Provenance records decide what runs again, in place of timestamps and Snakemake's metadata. Snakemake has no public
# interface for that, so this file replaces five of its methods, and pyproject.toml pins its version.
from snakemake.dag import DAG
from snakemake.jobs import Job as SnakemakeJob

from morphbench.planning.provenance import find_change, read_record
from morphbench.planning.staging import remove_outputs
from morphbench.planning.watchdog import PID_VARIABLE
from morphbench.sources.download import differs_from_mirror, repair_link, verify_link

MAX_REPORTED_CHANGES = 10

os.environ[PID_VARIABLE] = str(os.getpid())


def find_job_change(job):
    outputs = list(map(Path, job.output))
    if outputs[0] in PINNED:
        return None
    settings = job.params.get("settings", {})
    change = find_change(outputs, settings, list(map(Path, job.input)), Path(RESULTS), PINNED)
    if not change and job.rule.name == "fetch":
        digest = read_record(outputs[0])["files"][outputs[0].name]
        if differs_from_mirror(FETCHED[str(outputs[0])], digest, plan.study.mirror):
            return "the mirror holds another version"
    return change


def find_outdated_jobs(dag):
    """Return the reason for each job whose outputs are out of date, less the jobs that depend on such a one."""
    changes = {}
    rerunning = set()
    try:
        for job in (job for level in dag.toposorted() for job in level if job.output):
            if not rerunning.isdisjoint(dag.dependencies[job]):
                rerunning.add(job)
            elif change := find_job_change(job):
                rerunning.add(job)
                changes[job] = change
    except (UserError, OSError) as error:
        sys.exit(f"morphbench: {error}")
    return changes


async def force_outdated_jobs(dag, create_inventory=False):
    if dag.workflow.is_main_process and not hasattr(dag, "outdated_jobs"):
        dag.outdated_jobs = find_outdated_jobs(dag)
        dag.forcefiles.update(path for job in dag.outdated_jobs for path in job.output)
        existing = [job for job in dag.outdated_jobs if Path(job.output[0]).exists()]
        for job in existing[:MAX_REPORTED_CHANGES]:
            logger.info(f"{job.output[0]} is out of date: {dag.outdated_jobs[job]}.")
    await update_needrun(dag, create_inventory)


async def skip_step(*args, **kwargs):
    pass


update_needrun = DAG.update_needrun
DAG.update_needrun = force_outdated_jobs
# Timestamps are not compared, before a job or after it.
SnakemakeJob.output_mintime = property(skip_step)
DAG.check_output_mtime = skip_step
# Snakemake would delete whole directories. A job replaces its own files when it commits, and a failed one writes none.
SnakemakeJob.remove_existing_output = skip_step
SnakemakeJob.cleanup = skip_step


def repair_links():
    try:
        for path, pin in FETCHED.items():
            repair_link(pin, Path(path), Path(plan.study.cache), plan.study.mirror)
    except UserError as error:
        sys.exit(f"morphbench: {error}")


if workflow.is_main_process:
    repair_links()


def verify_pinned_sources():
    """Verify the pinned files that this run will read but not fetch. Fetching one again here reruns no job."""
    paths = {Path(path) for job in workflow.dag.needrun_jobs() for path in job.input}
    try:
        for path in sorted(paths.intersection(PINNED).difference(map(Path, unfinished(["fetch"])))):
            verify_link(FETCHED[str(path)], path, Path(plan.study.cache), plan.study.mirror)
    except UserError as error:
        sys.exit(f"morphbench: {error}")


def remove_report(jobs):
    """Delete the partial report, and the outputs of those `jobs` that make a part of the report."""
    outputs = [list(map(Path, job.output)) for job in jobs if job.rule.name in REPORTING]
    for paths in [[Path(RESULTS, partial_report.FOLDER)], *outputs]:
        for notice in remove_outputs(paths):
            logger.warning(notice)


def refuse_changed_results():
    """Withdraw a report that was made while one of its sources or results changed."""
    for job, change in find_outdated_jobs(workflow.dag).items():
        remove_report(workflow.dag.jobs)
        sys.exit(f"morphbench: {job.output[0]} went out of date during the run: {change}. Run the study again.")
