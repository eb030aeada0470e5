"""Repeats from Python the cases that haliflow-bench has saved in a folder. run.py starts it.

python_cases.py warm|first FOLDER REQUEST: the request is the JSON of a run with just those cases,
and gets their figures.
"""

import functools
import importlib
import itertools
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import haliflow as hf
import numpy as np
import results
from libraries import Library, library_named
from results import Failure, Json

Arrays = list[Any]

PAIR_SOLVERS = {"tvl1": "TvL1", "farneback": "Farneback", "brox": "Brox", "csbp": "Csbp"}
# For the calls of array_calls.cpp: the method, and the arguments after the images.
TWINS: dict[str, tuple[Any, ...]] = {
    "in_range": ("in_range", 20, 90),
    "min_max_loc": ("extremes",),
    "blend_linear": ("blend",),
    "laplacian3": ("laplacian", 3),
    "gaussian_blur": ("gaussian_blur", 2, 13),
    "box_filter": ("box_filter", 13),
    "mul_spectrums": ("multiply_spectra",),
    "reduce_to_row": ("reduce_to_row", "sum"),
    "reduce_to_column": ("reduce_to_column", "sum"),
    **{f"{a}_{b}": (a, b) for a in ("norm", "distance") for b in ("l1", "l2", "infinity")},
    **{f"{a}_scalar": (a, 3) for a in ("add", "subtract", "multiply", "absdiff", "min", "max")},
}


def array_call(ops: Any, name: str, ins: Arrays, outs: Arrays) -> Callable[[], object]:
    bind, out = functools.partial, outs[0]
    match name:
        case "compare" | "compare_scalar":
            return bind(ops.compare, ins[0], ">", [*ins, 50][1], out=out)
        case "convert":
            return bind(ops.convert, *ins, scale=0.5, offset=1, out=out)
        case "resize":
            return bind(ops.resize, *ins, width=out.shape[1], height=out.shape[0], out=out)
        case "split":
            return bind(ops.split, *ins, out=outs)
        case "merge":
            return bind(ops.merge, ins, out=out)
        case "accumulate_weighted":
            return bind(ops.accumulate_weighted, ins[0], 0.25, out)
        case "accumulate" | "accumulate_square" | "accumulate_product":
            return bind(getattr(ops, name), *ins)
    method, *arguments = TWINS.get(name, (name,))
    return bind(getattr(ops, method), *ins, *arguments, out=out)


class Workload:
    """`call` queues one call, and `burst` many, whose number it returns."""

    def __init__(self, run: Json, case: Json, files: list[Arrays], library: Library, sets: int):
        self.case, self.library = case, library
        self.images, self.expected = files
        self.device, self.threads = run["device"], run["hardware"]["threads"]
        self.call: Callable[[], object]
        self.burst: Callable[[], int]
        self.outs: Arrays = []
        # Whether every call gives the first one's result.
        self.repeats = not case["solver"].startswith(("accumulate", "btvl1"))
        if case["solver"] in PAIR_SOLVERS:
            self.set_up_pair()
        elif case["solver"] == "btvl1":
            self.set_up_clip()
        else:
            self.set_up_arrays(sets)

    def put(self, image: Any) -> Any:
        if not self.case["unaligned"] or image.ndim == 1:
            return self.library.put(image)
        margins = [(0, 0), (1, 2), (0, 0)][: image.ndim]
        return self.library.put(np.pad(image, margins))[:, 1:-2]

    def solver(self, name: str) -> Any:
        return getattr(hf, name)(self.device, threads=self.threads, preset=self.case["preset"])

    def set_up_pair(self) -> None:
        compute = self.solver(PAIR_SOLVERS[self.case["solver"]]).compute
        first, second = map(self.put, self.images)
        self.outs = [self.put(np.zeros_like(self.expected[0]))]
        count = min(max(20_000_000 // self.case["width"] // self.case["height"], 2), 64)
        self.call = functools.partial(compute, first, second, out=self.outs[0])
        self.burst = lambda: (compute([first] * count, [second] * count), count)[1]

    def set_up_clip(self) -> None:
        frames = [self.put(image) for image in self.images]
        enlarged = self.solver("BtvL1").follow(itertools.cycle(frames + frames[-2:0:-1]))

        def call() -> object:
            self.outs = [next(enlarged)]
            return self.outs

        self.call = call
        self.burst = lambda: len([call(), call()])

    def set_up_arrays(self, sets: int) -> None:
        name = self.case["solver"]
        is_warpers = name in ("warp", "consistency_mask")
        ops = (functools.partial(hf.Warper, self.device) if is_warpers else hf.ArrayOps)(
            threads=self.threads
        )
        calls = []
        for _ in range(sets):
            ins = [self.put(image) for image in self.images]
            outs = [self.put(np.zeros_like(image)) for image in self.expected]
            outs = outs if self.repeats else ins[-1:]
            calls.append(array_call(ops, name, ins, outs))
            self.outs = self.outs or outs
        turns = itertools.cycle(calls)
        self.call = lambda: next(turns)()
        self.burst = lambda: len([call() for call in 6 * calls])

    def check(self) -> None:
        for found, expected in zip(self.outs, self.expected, strict=True):
            if self.library.get(found).tobytes() != expected.tobytes():
                raise Failure("the result has other bits from Python than from C++")


def read_files(folder: Path) -> list[Arrays]:
    """The inputs and the outputs."""

    def read(path: Path) -> Any:
        image = np.load(path) if path.suffix == ".npy" else hf.read_image(path)
        is_numbers = path.parent.name == "out" and image.dtype == np.float64 and len(image) == 1
        return image[0] if is_numbers else image

    paths = [sorted((folder / part).iterdir(), key=lambda p: int(p.stem)) for part in ("in", "out")]
    return [list(map(read, part)) for part in paths]


def time_calls(run: Callable[[], int], wait: Callable[[], object]) -> Json:
    """As bench/timing.h does."""
    times: list[float] = []
    deadline = 0.0
    while len(times) < 4 or (len(times) < 52 and time.perf_counter() < deadline):
        start = time.perf_counter()
        calls = run()
        wait()
        times.append(1000 * (time.perf_counter() - start) / calls)
        if len(times) == 1:
            deadline = time.perf_counter() + 0.04
    return results.timing_of(times[1:])


def measure(run: Json, case: Json, folder: Path, is_first: bool) -> Json:
    files = read_files(folder)
    # A solver takes host arrays too, so its first call need not carry PyTorch's memory.
    on_host = run["device"] == "cpu" or (is_first and case["preset"])
    module = importlib.import_module("numpy" if on_host else "torch")
    start = time.perf_counter()
    if not on_host:
        module.cuda.set_device(run["device"])
    library = library_named(module.__name__)
    workload = Workload(run, case, files, library, 1 if is_first else 8)
    workload.call()
    library.wait()
    first = {
        "first_call": results.timing_of([1000 * (time.perf_counter() - start)]),
        "peak_host_bytes": 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
    }
    workload.check()
    if is_first:
        return first
    figures = {
        "latency": time_calls(lambda: len([workload.call()]), library.wait),
        "throughput": time_calls(workload.burst, library.wait),
    }
    if workload.repeats:
        workload.check()
    return figures


def main() -> None:
    mode, folder, request = sys.argv[1:]
    run = results.load(Path(request))
    for name, case in run["cases"].items():
        try:
            case["python"] = measure(run, case, Path(folder, name), mode == "first")
        except Failure as failure:
            raise Failure(f"{name}: {failure}") from None
    results.save(run, Path(request))


if __name__ == "__main__":
    results.run_program(main)
