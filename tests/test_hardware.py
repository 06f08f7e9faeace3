import tempfile
import warnings

import pytest
import torch

from morphbench import hardware
from morphbench.errors import UserError
from morphbench.planning import machine


def test_jobs_are_dealt_out_over_the_gpus(monkeypatch, tmp_path):
    chosen, seats = [], []
    for name, value in {"is_available": lambda: True, "device_count": lambda: 2, "set_device": chosen.append}.items():
        monkeypatch.setattr(torch.cuda, name, value)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(hardware, "_run_test_kernel", lambda: "cpu")

    def job():
        hardware._acquire_slot.cache_clear()
        assert hardware.choose_device("auto").type == "cuda"
        seats.append(hardware._acquire_slot()[1])

    for _ in range(3):
        job()
    seats[1].release()
    job()
    hardware._acquire_slot.cache_clear()
    assert chosen == [0, 1, 0, 1]
    assert hardware.choose_device("cpu").type == "cpu"


def warn_of_old_driver():
    warnings.warn("CUDA initialization: The NVIDIA driver on your system is too old", stacklevel=1)
    return False


def fail_on_old_gpu():
    raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nMore advice.")


@pytest.mark.parametrize(
    ("is_available", "cause"), [(warn_of_old_driver, "too old"), (lambda: True, "no kernel image")]
)
def test_an_unusable_gpu_is_an_error_under_cuda_and_the_cpu_under_auto(monkeypatch, capsys, is_available, cause):
    for name, value in {"is_available": is_available, "device_count": lambda: 1, "set_device": lambda _: None}.items():
        monkeypatch.setattr(torch.cuda, name, value)
    monkeypatch.setattr(hardware, "_run_test_kernel", fail_on_old_gpu)
    assert hardware.choose_device("auto").type == "cpu"
    assert cause in capsys.readouterr().out
    with pytest.raises(UserError, match=cause):
        hardware.choose_device("cuda")


@pytest.mark.parametrize(
    ("build", "visible", "count"), [("2", None, 2), ("2", "1", 1), ("2", "", 0), ("2+cpu", None, 0)]
)
def test_only_usable_gpus_are_counted(monkeypatch, tmp_path, build, visible, count):
    (tool := tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'GPU 0: Laptop GPU (UUID: a)'\necho 'GPU 1: b'\n")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    if visible is not None:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    monkeypatch.setattr(machine, "version", lambda _: build)
    assert machine.gpus() == count
