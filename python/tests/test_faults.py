"""Unfit machines, memory that runs out, and exit with live objects."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import needs_gpu

FAKE_DRIVER = Path(__file__).parents[2] / "build/bin/fake-driver"
needs_fake_driver = pytest.mark.skipif(not FAKE_DRIVER.exists(), reason="the tests are not built")
PRELUDE = """
import threading, time, numpy as np, haliflow as hf, pytest
frames = np.random.default_rng(0).integers(0, 255, (6, 48, 64, 1), np.uint8)
"""


def assert_clean(script, fake=True, **machine):
    """`machine` is for tests/driver/fake_driver.cpp."""
    environment = os.environ | {f"FAKE_CUDA_{name}": value for name, value in machine.items()}
    if fake:
        environment["LD_LIBRARY_PATH"] = str(FAKE_DRIVER)
    command = [sys.executable, "-c", PRELUDE + script]
    done = subprocess.run(command, env=environment, capture_output=True, timeout=120, check=False)
    assert (done.returncode, done.stderr.decode()) == (0, "")


UNFIT = """
with pytest.raises(RuntimeError, match={cause!r}):
    hf.TvL1("cuda:{index}").compute(frames[0], frames[1])
assert np.isfinite(hf.TvL1("cpu").compute(frames[0], frames[1])).all()
"""


@needs_fake_driver
@pytest.mark.parametrize(
    ("machine", "index", "cause"),
    [
        ({"VERSION": "11080"}, 0, "driver is for CUDA 11.8"),
        ({"GPUS": ""}, 0, "no CUDA-capable device"),
        ({"GPUS": "6"}, 0, "too old"),
        ({"GPUS": "99"}, 2, "has 2 GPUs"),
    ],
)
def test_a_gpu_that_cannot_be_used_is_an_error_and_the_cpu_goes_on(machine, index, cause):
    assert_clean(UNFIT.format(cause=cause, index=index), **machine)


SHORT = """
large = np.zeros((6, 1000, 1000, 1), np.uint8)
flow, stereo, superres = hf.Brox("cuda"), hf.Csbp("cuda"), hf.BtvL1("cuda", preset="fast")
for call in flow.compute_sequence, superres.compute_sequence, lambda f: stereo.compute(f, f):
    with pytest.raises(MemoryError, match="needs [0-9]+ MiB on cuda:0"):
        call(large)
    call(frames)
"""


@needs_fake_driver
def test_a_solver_goes_on_after_memory_ran_out():
    assert_clean(SHORT, BYTES=str(48 << 20))


LIVE = """
def used_solvers():
    flow, stereo, superres = hf.TvL1(device), hf.Csbp(device), hf.BtvL1(device, preset="fast")
    flow.compute_sequence(frames)
    stereo.compute(frames[0], frames[1])
    results = superres.follow(frames)
    next(results)
    return [flow, stereo, results]
def keep_busy(solver):
    while True:
        solver.compute_sequence(frames)
kept, cycle = used_solvers(), used_solvers()
cycle.append(cycle)
del cycle
for solver in kept[0], hf.Farneback(device), hf.BtvL1(device, preset="fast"):
    threading.Thread(target=keep_busy, args=[solver], daemon=True).start()
time.sleep(0.2)
"""


@pytest.mark.parametrize(
    ("device", "fake"),
    [
        ("cpu", False),
        pytest.param("cuda", True, marks=needs_fake_driver),
        pytest.param("cuda", False, marks=needs_gpu),
    ],
)
def test_python_exits_cleanly_with_live_solvers_and_busy_threads(device, fake):
    assert_clean(f"device = {device!r}" + LIVE, fake)
