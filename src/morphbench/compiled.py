"""Numba kernels, cached so that many jobs on different nodes can share an install.

Numba renews a cached kernel only when the kernel's own file changes, although it may call into another. And
when two processes compile it for different CPUs or types at once, both may take the same file name, so that
one later loads the other's code. Here the CPU and a digest of the kernel's whole package are in its name.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

from llvmlite import binding
from numba import config, njit

CPU_FEATURES: str = binding.get_host_cpu_features().flatten() if config.CPU_FEATURES is None else config.CPU_FEATURES


@cache
def fingerprint(package: Path) -> int:
    cpu = f"{config.CPU_NAME or binding.get_host_cpu_name()} {CPU_FEATURES}"
    return zlib.crc32(b"".join([cpu.encode(), *(file.read_bytes() for file in sorted(package.glob("*.py")))]))


def kernel(function: Callable[..., Any], variant: object = "", **options: Any) -> Callable[..., Any]:
    """`variant` tells apart the uses of a kernel that need different code."""
    code = function.__code__
    named = FunctionType(code, function.__globals__, function.__name__, function.__defaults__)
    named.__doc__ = function.__doc__
    named.__qualname__ += f"{variant}_{fingerprint(Path(code.co_filename).parent):x}"
    compiled = njit(**options)(named)
    # Numba tries the install and then the user's cache folder. Where neither is writable, each job compiles.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a kernel's small parts: a call that is not inlined counts references to every array it is given."""
    return kernel(function, forceinline=True)
