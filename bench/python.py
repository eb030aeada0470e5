#!/usr/bin/env python3
"""Times calls from Python against the same calls from C++, and checks that their bits agree."""

import argparse
import functools
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import haliflow as hf
import numpy as np
from libraries import Library, library_named

SIZES = [(64, 64), (340, 256), (1920, 1080)]
CASES = ["add", "farneback", "tvl1", "stereo", "sequence"]
BATCH = 64


def frames_of(width: int, height: int, count: int) -> Any:
    """Grey texture that moves left by 3 pixels a frame."""
    noise = np.random.default_rng(0).integers(0, 256, (height, width + 3 * count), np.uint8)
    texture = hf.ArrayOps().gaussian_blur(noise, 1.5)
    return np.stack([texture[:, 3 * i : 3 * i + width] for i in range(count)])


def call_named(case: str, device: str, first: Any, second: Any) -> Callable[[Any], Any]:
    """It takes `out`."""
    if case == "add":
        ops = hf.ArrayOps()
        return lambda out: ops.add(first, second, out=out)
    if case == "stereo":
        matcher = hf.Csbp(device)
        return lambda out: matcher.compute(first, second, out=out)[0]
    solver = (hf.TvL1 if case == "tvl1" else hf.Farneback)(device)
    return lambda out: solver.compute(first, second, out=out)


def microseconds(call: Callable[[Any], Any], argument: Any, library: Library, count: int) -> float:
    times, wait = [], library.wait
    for _ in range(count):
        start = time.perf_counter_ns()
        call(argument)
        wait()
        times.append(time.perf_counter_ns() - start)
    return statistics.median(times) / 1000


def peer_microseconds(peer: subprocess.Popen[str], count: int) -> float:
    assert peer.stdin and peer.stdout
    print(count, file=peer.stdin, flush=True)
    return float(peer.stdout.readline())


def compare(case: str, frames: Any, library: Library, flags: argparse.Namespace) -> list[float]:
    """Microseconds in C++, from Python, and from Python with `out`. They take turns."""
    call = call_named(case, library.device, *map(library.put, frames))
    result = call(None)
    outs = [None] if flags.library == "jax" else [None, call(None)]
    count = max(1, round(20_000 / microseconds(call, None, library, 1)))
    with tempfile.TemporaryDirectory() as folder:
        for name, frame in zip(["first.npy", "second.npy"], frames):
            np.save(Path(folder, name), frame)
        with subprocess.Popen(
            [flags.peer, case, library.device, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as peer:
            sides = [functools.partial(peer_microseconds, peer, count)]
            sides += [functools.partial(microseconds, call, out, library, count) for out in outs]
            # Each side runs twice in its turn, since a change of process slows the next calls.
            rounds = [[(side(), side())[1] for side in sides] for _ in range(flags.rounds)]
        if np.load(Path(folder, "result.npy")).tobytes() != library.get(result).tobytes():
            sys.exit(f"{case} has other bits from Python than from C++")
    return [statistics.median(column) for column in zip(*rounds)]


def compare_sequence(name: str, library: Library) -> None:
    solver = getattr(hf, name)(library.device)
    frames = library.put(frames_of(340, 256, BATCH + 1))
    each = list(frames)
    together, apart = (
        microseconds(call, frames, library, 3) / BATCH
        for call in (solver.compute_sequence, lambda _: list(map(solver.compute, each, each[1:])))
    )
    print(
        f"{name}, {BATCH} pairs of 340x256: {together:.1f} us each as a sequence, {apart:.1f} apart"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices=["numpy", "torch", "cupy", "jax"], help="numpy is CPU")
    parser.add_argument("--peer", default="build/bin/haliflow-python-peer")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    parser.add_argument("--rounds", type=int, default=9)
    flags = parser.parse_args()
    library = library_named(flags.library)
    print("case\tsize\tC++ (us)\tPython\twith out")
    for case in (case for case in flags.cases if case != "sequence"):
        for width, height in SIZES:
            native, *ours = compare(case, frames_of(width, height, 2), library, flags)
            cells = [f"{us:.1f} ({us - native:+.1f}, {us / native - 1:+.1%})" for us in ours]
            print(case, f"{width}x{height}", f"{native:.1f}", *cells, sep="\t", flush=True)
    if "sequence" in flags.cases:
        for name in "Farneback", "TvL1":
            compare_sequence(name, library)


if __name__ == "__main__":
    main()
