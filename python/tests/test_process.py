"""Threads, forks, references, the command and the stubs."""

import gc
import importlib.metadata
import importlib.util
import signal
import subprocess
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import haliflow as hf
import numpy as np
import pytest
from support import COMMAND, assert_same, clip, run_command, scene


def test_threads_that_share_a_solver_get_their_serial_results(library):
    solver, ops = hf.TvL1(library.device, preset="fast"), hf.ArrayOps()
    clips = [library.put(clip(3, width=48 + 7 * i, height=64 - 3 * i)) for i in range(8)]

    def work(frames):
        return library.back(ops.gaussian_blur(solver.compute_sequence(frames), 1.5))

    serial = [work(frames) for frames in clips]
    with ThreadPoolExecutor(8) as pool:
        for found, expected in zip(pool.map(work, clips * 6), serial * 6, strict=True):
            assert_same(found, expected)


def test_python_runs_during_a_call():
    solver, frames = hf.TvL1("cpu", threads=1), np.tile(scene(width=320, height=240), (24, 1, 1))
    out = np.full((23, 240, 320, 2), np.nan, np.float32)
    thread = threading.Thread(target=lambda: solver.compute_sequence(frames, out=out))
    thread.start()
    saw_it_half_done = False
    while thread.is_alive() and not saw_it_half_done:
        saw_it_half_done = not np.isnan(out[0, 0, 0, 0]) and np.isnan(out[-1, 0, 0, 0])
    thread.join()
    assert saw_it_half_done


FORK = """
import multiprocessing, threading, numpy as np, haliflow as hf
solver, ops = hf.TvL1("cpu", threads=2), hf.ArrayOps(threads=2)
frames = np.random.default_rng(0).integers(0, 255, (2, 200, 300), np.uint8)
def work(_=None):
    return ops.sum(solver.compute(*frames))
def keep_busy():
    while not stop.is_set():
        work()
expected, stop = work(), threading.Event()
busy = threading.Thread(target=keep_busy)
busy.start()
with multiprocessing.get_context("fork").Pool(3) as pool:
    stop.set()
    assert pool.map(work, range(3)) == [expected] * 3
"""


def test_a_used_and_busy_solver_works_after_a_fork():
    subprocess.run([sys.executable, "-c", FORK], check=True, timeout=120)


DAEMON = """
import sys, threading, time, numpy as np, haliflow as hf
image = np.zeros((64, 64), np.float32)
hf.write_image("a.npy", image)
def slow_frames():
    while True:
        time.sleep(0.01)
        yield image
class Slow(np.ndarray):
    def __dlpack__(self, **options):
        time.sleep(0.01)
        return super().__dlpack__(**options)
def keep_busy():
    while True:
        {}
class Lingers:
    def __del__(self, sleep=time.sleep):
        sleep(0.2)
# It ends late in the exit, which gives the thread time to ask for the GIL.
sys.modules["lingers"] = Lingers()
threading.Thread(target=keep_busy, daemon=True).start()
time.sleep(0.1)
"""


@pytest.mark.parametrize(
    "call",
    [
        "hf.Farneback('cpu').compute(image, image)",
        "hf.disparity_picture(image)",
        "hf.read_image('a.npy')",
        "list(hf.Farneback('cpu').follow(slow_frames()))",
        "hf.ArrayOps().sum(image.view(Slow))",
    ],
)
def test_python_exits_while_a_daemon_thread_is_in_a_call(tmp_path, call):
    command = [sys.executable, "-c", DAEMON.format(call)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=60, check=False)
    assert (done.returncode, done.stderr) == (0, b"")


def repeated(image, count):
    return np.broadcast_to(image, (count, *image.shape))


@pytest.mark.parametrize(
    "call",
    [
        lambda image: hf.TvL1("cpu", threads=2, warps=200).compute_sequence(repeated(image, 2000)),
        lambda image: hf.BtvL1("cpu", threads=2, scale=2, iterations=2000).compute_sequence([image] * 500),
        lambda image: hf.ArrayOps(threads=2).sum(repeated(np.tile(image, (40, 40, 1)), 50_000)),
        lambda image: hf.bad_pixels(*[repeated(np.ones((2000, 2000, 1), np.float32), 5000)] * 2),
    ],
    ids=["lanes", "superres", "array_ops", "reports"],
)
def test_a_signal_ends_a_long_batch(call):
    """Each would take many times the limit."""
    image = scene(seed=1)[..., None]
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.5, signal.raise_signal, [signal.SIGINT])
    start = time.process_time()
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            call(image)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
    assert time.process_time() - start < 4


@pytest.mark.parametrize("solver", [hf.Farneback, hf.BtvL1])
def test_a_cycle_through_follow_is_collected(solver):
    class Frame(np.ndarray):
        pass

    # Both the source and the last frame lead back to the iterator.
    frame = scene(width=32, height=24).view(Frame)
    frame.results = solver("cpu").follow([frame] * 20)
    next(frame.results)
    reference = weakref.ref(frame)
    del frame
    gc.collect()
    assert reference() is None


def test_no_array_is_kept_after_a_call_or_a_failure():
    solver, image = hf.Farneback(), scene()
    flow = solver.compute(image, image)
    with pytest.raises(ValueError):
        solver.compute(image, image[1:], initial_flow=flow)
    references = weakref.ref(image), weakref.ref(flow)
    del image, flow
    assert [reference() for reference in references] == [None, None]


def test_the_command_has_the_packages_version_and_its_own_statuses():
    assert run_command("--version").stdout == f"haliflow {hf.__version__}\n"
    assert importlib.metadata.version("haliflow") == hf.__version__
    assert run_command("flow", "missing.png", "b.png", "-o", "c.flo").returncode == 1
    assert run_command("flow").returncode == 2


def test_an_interrupt_ends_the_command(tmp_path):
    for name, count in ("short", 2), ("long", 50):
        (tmp_path / name).mkdir()
        for number in range(count):
            hf.write_image(tmp_path / name / f"{number}.png", np.tile(scene(number), (count, 1)))
    (tmp_path / "list.txt").write_text("short\nlong\n")
    arguments = ["extract", "list.txt", "-s=1", "-o=out", "-v", "--device=cpu", "--threads=1"]
    # A shell's background jobs inherit an ignored SIGINT.
    interruptible = ["env", "--default-signal=INT", COMMAND, *arguments]
    with subprocess.Popen(interruptible, cwd=tmp_path, stdout=subprocess.PIPE) as command:
        assert command.stdout.readline().startswith(b"done short")
        command.send_signal(signal.SIGINT)
    assert command.returncode == -signal.SIGINT
    assert not (tmp_path / "out/.done/long").exists()


TYPED = """
import numpy as np, numpy.typing as npt, typing, haliflow as hf
image: npt.NDArray[typing.Any] = hf.read_image("a.png")
flow = hf.TvL1("cpu", lambda_=0.1, data_term="texture").compute(image, image)
typing.assert_type(flow, npt.NDArray[typing.Any])
disparity, valid = hf.Csbp(disparities=8).compute(image, image)
print(hf.ArrayOps().add(image, 1).shape, hf.__version__)
for frame in hf.BtvL1(flow=hf.Brox()).follow(hf.read_frames("a.mp4")):
    typing.assert_type(frame, npt.NDArray[typing.Any])
hf.TvL1(wraps=3)  # type: ignore[call-arg]
hf.Farneback(window="round")  # type: ignore[arg-type]
"""


@pytest.mark.skipif(importlib.util.find_spec("mypy") is None, reason="mypy is not installed")
def test_the_stubs_accept_right_calls_and_catch_wrong_ones(tmp_path):
    command = [sys.executable, "-m", "mypy", "--strict", "-c", TYPED]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


def test_everything_public_is_exported_with_a_docstring():
    public = [getattr(hf, name) for name in dir(hf._native) if name[0] != "_" and name != "Array"]
    methods = [
        member
        for kind in public
        if isinstance(kind, type)
        for name, member in vars(kind).items()
        if callable(member) and not name.startswith("_")
    ]
    assert len(methods) > 30
    # A function's docstring begins with its signature.
    for function in methods + [item for item in public if isinstance(item, type(hf.devices))]:
        assert "\n\n" in function.__doc__, function.__name__
    assert "lambda_: Weight of the data term" in hf.TvL1.__init__.__doc__
