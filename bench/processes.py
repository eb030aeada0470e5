"""The time and the peak memory of a whole process."""

import ctypes
import os
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from results import Failure

Command = Sequence[str | Path]


@dataclass
class Usage:
    milliseconds: float = 0
    host_bytes: int = 0
    gpu_bytes: int = 0


def used_gpu_bytes(nvml: ctypes.CDLL) -> int:
    """Of all GPUs, since CUDA may number them otherwise."""
    count, gpu, total = ctypes.c_uint(), ctypes.c_void_p(), 0
    memory = (ctypes.c_ulonglong * 3)()  # nvmlMemory_t: total, free, used
    failed = nvml.nvmlDeviceGetCount_v2(ctypes.byref(count))
    for index in range(count.value):
        failed |= nvml.nvmlDeviceGetHandleByIndex_v2(index, ctypes.byref(gpu))
        failed |= nvml.nvmlDeviceGetMemoryInfo(gpu, memory)
        total += memory[2]
    if failed:
        raise Failure("NVML cannot tell how much GPU memory is in use")
    return total


@contextmanager
def watching_gpus(usage: Usage, seconds_apart: float) -> Iterator[None]:
    """Notes the most by which their use of memory grows."""
    nvml = ctypes.CDLL("libnvidia-ml.so.1")
    nvml.nvmlInit_v2()
    before, done = used_gpu_bytes(nvml), threading.Event()

    def watch() -> None:
        while not done.wait(seconds_apart):
            usage.gpu_bytes = max(usage.gpu_bytes, used_gpu_bytes(nvml) - before)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
        nvml.nvmlShutdown()


def run(command: Command, watch_gpus_every: float | None = None) -> Usage:
    """Its output is shown only if it fails. Linux counts this process's peak as the child's too."""
    usage = Usage()
    with watching_gpus(usage, watch_gpus_every) if watch_gpus_every else nullcontext():
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
            assert child.stdout
            output = child.stdout.read().decode(errors="replace")
            _, status, resources = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        usage.milliseconds = 1000 * (time.perf_counter() - start)
    if child.returncode != 0:
        cause = "\n".join(output.splitlines()[-5:])
        raise Failure(f"{Path(command[0]).name} ended with status {child.returncode}:\n{cause}")
    usage.host_bytes = 1024 * resources.ru_maxrss
    return usage
