import re
import time
from functools import partial

from snakemake.script import PythonScript

STARTED = time.time()
RESULTS = plan.results
LANGUAGE = f"{RESULTS}/{{language}}"
EMBEDDING = f"{LANGUAGE}/embeddings/{{embedding}}/seed{{seed}}"
FETCHED = {f"{RESULTS}/sources/{file}": pin for file, pin in plan.locate.downloads.items()}
PINNED = {Path(path) for path, pin in FETCHED.items() if pin["url"] and pin["sha256"]}


wildcard_constraints:
    language="|".join(map(re.escape, plan.languages)) or "(?!)",
    embedding="[^/]+",
    dataset="[^/]+",
    seed=r"\d+",
    shard=r"\d+",
    size=r"\d+",


def execute_quoted(script, command, **arguments):
    """Snakemake does not quote the path of Python, which may hold a space."""
    return execute_command(script, command.replace("{py_exec}", "{py_exec:q}"), **arguments)


execute_command = PythonScript._execute_cmd
PythonScript._execute_cmd = execute_quoted


def settings(rule):
    """A job's own settings. They are a part of its provenance."""
    return lambda wildcards: plan.settings(rule, dict(wildcards.items()))


def job_file(folder, suffix, rule, *wildcards):
    return str(Path(RESULTS, folder, rule, *(f"{{{name}}}" for name in wildcards)).with_suffix(suffix))


log_file, benchmark_file = partial(job_file, "logs", ".log"), partial(job_file, "benchmarks", ".tsv")


def named(derived):
    names = [name for name, entry in plan.study.embeddings.items() if bool(entry.base) == derived]
    return "|".join(map(re.escape, names)) or "(?!)"


def unfinished(names=None):
    """The outputs that this run has yet to make: of the named rules, or of all."""
    jobs = workflow.dag.needrun_jobs()
    return [str(path) for job in jobs if names is None or job.rule.name in names for path in job.output]


def log_omissions():
    for reason in dict.fromkeys(reason for language in plan.languages.values() for reason in language.left_out):
        codes = [code for code, language in plan.languages.items() if reason in language.left_out]
        logger.warning(f"Left out for {', '.join(codes)}: {reason}")


def print_causes():
    """On a cluster, a failed job's message reaches only its log."""
    logs = (Path(job.log[0]) for job in workflow.dag.needrun_jobs() if job.log and not job.is_local)
    for log in logs:
        if log.exists() and log.stat().st_mtime >= STARTED:
            _, failed, cause = log.read_text(errors="replace").rpartition("\nmorphbench: ")
            if failed:
                print(f"\nmorphbench: {cause.strip()}\n({log})", file=sys.stderr)


def variant(wildcards):
    return plan.languages[wildcards.language].variants[wildcards.embedding]


def task(wildcards):
    return plan.languages[wildcards.language].datasets[wildcards.dataset]["task"]
