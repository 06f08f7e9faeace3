"""Which device and number format torch computes with."""

import warnings
from contextlib import suppress
from functools import cache
from getpass import getuser
from itertools import count
from pathlib import Path
from tempfile import gettempdir

import torch
from filelock import BaseFileLock, FileLock, Timeout

from morphbench.errors import UserError
from morphbench.meter import Meter


@cache
def _acquire_slot() -> tuple[int, BaseFileLock]:
    """Lock the lowest index that no other job of this user holds on this machine. It spreads jobs over the GPUs."""
    for index in count():
        lock = FileLock(Path(gettempdir(), f"morphbench-{getuser()}-gpu{index}.lock"), blocking=False)
        with suppress(Timeout):
            lock.acquire()
            break
    return index, lock


def _run_test_kernel() -> str:
    """Run a matrix product on the current GPU, and return the GPU's name."""
    ones = torch.ones((2, 2), device="cuda")
    (ones @ ones).sum().item()
    return torch.cuda.get_device_name()


def _initialise_gpu() -> None:
    """Select this job's GPU. Raise `RuntimeError` with the cause if torch cannot compute on it."""
    with warnings.catch_warnings(record=True) as caught:
        # torch reports a driver that is too old only as a warning.
        warnings.simplefilter("always")
        is_available = torch.cuda.is_available()
    if not is_available:
        raise RuntimeError(caught[0].message if caught else "torch finds no GPU")
    torch.cuda.set_device(_acquire_slot()[0] % torch.cuda.device_count())
    # A GPU that this build of torch has no code for counts as available, and fails in its first kernel.
    Meter.device_name = _run_test_kernel()


def choose_device(setting: str) -> torch.device:
    """Return the device for the `device` key's value. `auto` is a GPU if one is usable, and otherwise the CPU."""
    if setting == "cpu":
        return torch.device("cpu")
    try:
        _initialise_gpu()
    except RuntimeError as error:
        cause = str(error).partition("\n")[0]
        if setting == "cuda":
            raise UserError(
                f"`device: cuda` is set, but this node has no usable GPU ({cause}). Install a build of torch that "
                "supports the GPU and its driver, or set `device` to `auto` or `cpu`."
            ) from error
        print(f"Using the CPU: {cause}", flush=True)
        return torch.device("cpu")
    return torch.device("cuda")


def has_bfloat16(device: torch.device) -> bool:
    """Whether matrix products are faster in bfloat16. Where it is only emulated they are far slower."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return bool(features.get("avx512_bf16") or features.get("amx_bf16"))
