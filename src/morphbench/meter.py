"""What a job costs, measured from a thread beside it."""

import sys
import threading
import time
from collections.abc import Callable
from traceback import walk_stack
from types import FrameType

import psutil

_INTERVAL = 0.05
_STARTING = {
    ("importlib._bootstrap", "_find_and_load"),
    ("numba.core.dispatcher", "compile"),
    ("morphbench.store", "__getattr__"),
    ("morphbench.embeddings.encoder", "__init__"),
}
"""The modules and functions under which a job imports, compiles or loads a kernel, or loads its inputs."""


def _is_starting(frame: FrameType | None) -> bool:
    return any((f.f_globals.get("__name__"), f.f_code.co_name) in _STARTING for f, _ in walk_stack(frame))


class Meter(threading.Thread):
    """Samples the memory and the stack of the thread that makes it, and calls `report` every `period` seconds."""

    device_name = "cpu"
    """The name of the GPU that this process uses, once `hardware.choose_device` has selected one."""

    def __init__(self, report: Callable[[], None], period: float = 60) -> None:
        super().__init__(daemon=True)
        self._report, self._period = report, period
        self._process, self._watched, self._finished = psutil.Process(), threading.get_ident(), threading.Event()
        # What has run until now is imports, which keep one core busy.
        self._startup = self._sampled = time.process_time()
        self._began, self._peak = time.perf_counter() - self._startup, 0
        self.start()

    def _sample(self) -> None:
        memory, now = self._process.memory_info(), time.process_time()
        self._peak = max(self._peak, memory.rss - getattr(memory, "shared", 0))
        if _is_starting(sys._current_frames()[self._watched]):
            self._startup += now - self._sampled
        self._sampled = now

    def run(self) -> None:
        due = time.perf_counter() + self._period
        while not self._finished.wait(_INTERVAL):
            self._sample()
            if time.perf_counter() > due:
                due = time.perf_counter() + self._period
                self._report()

    def costs(self) -> dict[str, float]:
        """Stop measuring. `peak_mb` leaves out mapped files, and `cpu_seconds` includes child processes."""
        self._finished.set()
        self.join()
        self._sample()
        times = self._process.cpu_times()
        return {
            "seconds": round(time.perf_counter() - self._began, 2),
            "peak_mb": round(self._peak / 2**20),
            "cpu_seconds": round(self._sampled + times.children_user + times.children_system, 2),
            "startup_seconds": round(self._startup, 2),
            "main_thread_seconds": round(time.thread_time(), 2),
        }
