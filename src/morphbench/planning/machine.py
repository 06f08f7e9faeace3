"""What this machine has for its jobs to share. Importing torch to ask would slow every Snakemake call."""

import os
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path

import psutil

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def megabytes() -> int:
    total = psutil.virtual_memory().total
    limit = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.exists() else ""
    return min(total, int(limit) if limit.isdigit() else total) // 10**6


def gpus() -> int:
    """Those that torch can use."""
    if not shutil.which("nvidia-smi") or version("torch").endswith("+cpu"):
        return 0
    listed = [line for line in subprocess.getoutput("nvidia-smi --list-gpus").splitlines() if line.startswith("GPU ")]
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is None:
        return len(listed)
    return min(len(listed), len(set(visible.split(",")) - {"", "-1"}))
