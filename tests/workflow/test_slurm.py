"""The SLURM profile, on a real one-node cluster on loopback. It needs root, slurm-wlm and munge."""

import os
import re
import shutil
import socket
import stat
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
LINKS = Path("/etc/slurm")
CONFIG = """
ClusterName=test SlurmctldHost={host}(127.0.0.1) SlurmUser=root AuthInfo=socket={at}/munge.sock
SlurmctldPort={ports[0]} SlurmdPort={ports[1]} CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation={at}/state SlurmdSpoolDir={at}/spool SlurmctldPidFile={at}/ctld.pid SlurmdPidFile={at}/d.pid
ProctrackType=proctrack/linuxproc TaskPlugin=task/none MpiDefault=none SlurmdParameters=config_overrides
JobAcctGatherType=jobacct_gather/linux JobAcctGatherFrequency=task=1 JobAcctGatherParams=OverMemoryKill
SelectType=select/cons_tres SelectTypeParameters=CR_Core_Memory ReturnToService=2 MinJobAge=3600
SchedulerParameters=batch_sched_delay=0,sched_interval=1 GresTypes=gpu
"""
NODES = """
NodeName={host} NodeAddr=127.0.0.1 CPUs=32 RealMemory=64000 Gres=gpu:2
PartitionName=plain Nodes={host} State=UP
PartitionName=fast Nodes={host} State=UP
"""


def output(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture
def cluster():
    if os.geteuid() or not shutil.which("slurmctld"):
        pytest.skip("needs root and slurm-wlm")
    if (LINKS / "slurm.conf").exists():
        pytest.skip("this machine has a SLURM of its own")
    with ExitStack() as stack:
        at = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        at.chmod(0o755)
        names = {"host": socket.gethostname().split(".")[0], "at": at, "ports": [free_port(), free_port()]}
        (at / "slurm.conf").write_text("\n".join(CONFIG.format(**names).split()) + NODES.format(**names))
        (at / "gres.conf").write_text(f"Name=gpu File={at}/gpu[0-1]\n")
        for name in ("gpu0", "gpu1"):
            os.mknod(at / name, stat.S_IFCHR | 0o666, os.makedev(1, 3))
        (at / "munge.key").write_bytes(os.urandom(128))
        (at / "munge.key").chmod(0o600)
        # The plugin drops SLURM_CONF from its jobs' environment.
        for name in ("slurm.conf", "gres.conf"):
            (LINKS / name).symlink_to(at / name)
            stack.callback((LINKS / name).unlink)

        def daemon(*command):
            process = stack.enter_context(subprocess.Popen(command))
            stack.callback(process.terminate)

        files = (f"--{name}-file={at}/munge.{name}" for name in ("key", "pid", "seed"))
        daemon("munged", "--foreground", "--force", f"--socket={at}/munge.sock", *files)
        wait_for((at / "munge.sock").exists)
        daemon("slurmctld", "-D")
        daemon("slurmd", "-D")
        wait_for(lambda: "idle" in output("sinfo"))
        yield
        output("scancel", "--me")


def profile(folder, **named):
    settings = yaml.safe_load((ROOT / "profiles/slurm/config.yaml").read_text())
    assert set(settings["default-resources"]) == {"slurm_account", "slurm_partition", "gpu_partition"}
    settings["default-resources"] = {"slurm_account": "root", "slurm_partition": "plain"} | named
    waits = {"slurm-init-seconds-before-status-checks": 2, "seconds-between-status-checks": 2}
    (folder / "profile").mkdir()
    (folder / "profile/config.yaml").write_text(yaml.safe_dump(settings | waits))
    return "--profile", folder / "profile"


def jobs():
    fields = {
        "id": "JobID",
        "name": "Comment",
        "partition": "Partition",
        "state": "State",
        "asked": "tres-alloc",
        "gpu": "tres-per-job",
    }
    listed = output("squeue", "--noheader", "--states=all", "--Format", ",".join(f"{f}:|" for f in fields.values()))
    return [dict(zip(fields, line.split("|"), strict=False)) for line in listed.splitlines()]


def megabytes(job):
    amount = dict(part.split("=") for part in job["asked"].split(","))["mem"]
    return float(amount[:-1]) * {"M": 1, "G": 1024}[amount[-1]]


@pytest.mark.system
def test_a_study_runs_on_both_partitions_and_survives_a_cancelled_job(cluster, start, tmp_path, undisturbed):
    def named(name):
        return [job for job in jobs() if name in job["name"]]

    run = start(tmp_path, *profile(tmp_path, gpu_partition="fast"))
    cancelled = wait_for(lambda: [job for job in named("rule_train_analyser") if job["state"] == "RUNNING"])[0]
    output("scancel", cancelled["id"])
    assert run.wait(900) == 0, (tmp_path / "run.log").read_text()

    assert (tmp_path / "results/s/scores.csv").read_text() == (undisturbed / "scores.csv").read_text()
    first, second = sorted(named("rule_train_analyser"), key=lambda job: int(job["id"]))
    assert (first["state"], second["state"]) == ("CANCELLED", "COMPLETED")
    assert megabytes(second) == 2 * megabytes(first)
    assert [job["id"] for job in jobs() if job["state"] != "COMPLETED"] == [cancelled["id"]]
    on_gpu = [job for job in jobs() if "gpu" in job["gpu"] or job["partition"] == "fast"]
    assert [job["name"].split("_wildcards")[0] for job in on_gpu] == ["rule_encode_dataset"] * 2
    assert all(job["partition"] == "fast" and "gpu" in job["gpu"] for job in on_gpu)
    assert not named("fetch")
    # Two baselines in one job, and each embedding's word tasks in another.
    assert (len(named("small")), len(named("rule_baseline"))) == (3, 0)


@pytest.mark.parametrize(("named", "gpu_jobs"), [({}, 0), ({"gpu_partition": "fast"}, 2)])
def test_gpus_are_asked_for_only_where_a_partition_is_named(start, tmp_path, named, gpu_jobs):
    assert start(tmp_path, *profile(tmp_path, **named), "--dry-run").wait() == 0
    asked = [line for line in (tmp_path / "run.log").read_text().splitlines() if "slurm_partition=" in line]
    assert len(asked) > 20
    assert [sum(part in line for line in asked) for part in (" gpu=1", "slurm_partition=fast")] == [gpu_jobs] * 2


@pytest.mark.system
def test_a_failed_jobs_cause_reaches_the_terminal(cluster, start, tmp_path, every_stage):
    (tmp_path / "old.txt").write_bytes("ağaç".encode("cp1254"))
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(every_stage | {"languages": {"xx": {"corpus": "old.txt"}}}))
    assert start(tmp_path, "results/s/xx/corpus", *profile(tmp_path), "--retries", "0").wait(300) != 0
    assert re.search(r"^morphbench: old.txt.*`encoding", (tmp_path / "run.log").read_text(), re.MULTILINE | re.DOTALL)
