import os
import subprocess
import sys

import pytest

KERNELS = """
from morphbench.compiled import kernel

@kernel
def double(number):
    return 2 * number
"""
JOB = "from kernels import double; print(double(21), sum(double.stats.cache_hits.values()))"


@pytest.fixture
def start(tmp_path):
    (tmp_path / "kernels.py").write_text(KERNELS)

    def job(**variables):
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "home"), "NUMBA_CACHE_DIR": ""} | variables
        return subprocess.Popen(
            [sys.executable, "-B", "-c", JOB], cwd=tmp_path, env=environment, stdout=subprocess.PIPE
        )

    return job


def answers(*jobs):
    """Each job's result, and whether it came from the cache."""
    return [tuple(map(int, job.communicate()[0].split())) for job in jobs]


def test_jobs_on_different_cpus_fill_one_cache_at_once(start, tmp_path):
    cpus = [{}, {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}]
    assert [result for result, _ in answers(*(start(**cpu) for cpu in cpus * 2))] == [42] * 4
    assert len(list(tmp_path.glob("__pycache__/*.nbi"))) == 2
    assert answers(*(start(**cpu) for cpu in cpus)) == [(42, 1)] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache is elsewhere")
def test_a_read_only_install_caches_in_the_users_folder_or_not_at_all(start, tmp_path):
    # A file in a folder's place stops even root.
    (tmp_path / "__pycache__").touch()
    assert answers(start()) + answers(start()) == [(42, 0), (42, 1)]
    assert answers(start(XDG_CACHE_HOME=str(tmp_path / "kernels.py"))) == [(42, 0)]
