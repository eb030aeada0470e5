"""The command line of tools/tune."""

import argparse
import fnmatch
import re
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from tuner import TunerError, steps
from tuner.folder import Folder
from tuner.search import Search
from tuner.table import Table
from tuner.toolchain import Toolchain
from tuner.trials import Trials

ROOT = Path(__file__).resolve().parents[2]
SHAPES_IN_A_ROUND = max(6, steps.CORES)


def sizes(text: str) -> list[str]:
    if not all(re.fullmatch(r"[1-9]\d*x[1-9]\d*", size) for size in text.split(",")):
        raise ValueError
    return text.split(",")


def duration(text: str) -> float:
    if not 0 < float(text) < 1e6:
        raise ValueError
    return float(text)


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("tools/tune", description="Searches for faster schedules.")
    add = parser.add_argument
    add("kernels", nargs="*", default=["*"], help="names or patterns, such as 'stereo_*'")
    add("--device", choices=["cpu", "cuda"], default="cuda")
    add("--step", choices=["list", "compile", "measure", "apply"], help="only this one")
    add("--minutes", type=duration, default=10, help="shared among the kernels (default: 10)")
    add("--size", type=sizes, help="of the images, such as 1280x720, or 1280x720,640x480")
    add("--from-plain", action="store_true", help="start from plain values, not the table's")
    add("--patience", type=duration, default=60, help="seconds until a trial counts as hung")
    add("--folder", type=Path, help="for the work (default: tuning-DEVICE in the build)")
    add("--build", type=Path, default=ROOT / "build")
    add("--tables", type=Path, default=ROOT / "schedules" / "tables")
    return parser.parse_args()


def matching(patterns: list[str], kernels: list[str]) -> list[str]:
    for pattern in patterns:
        if not fnmatch.filter(kernels, pattern):
            raise TunerError(f"no kernel matches {pattern}: --step list names them")
    return list(dict.fromkeys(k for pattern in patterns for k in fnmatch.filter(kernels, pattern)))


def with_deadlines(kernels: list[str], minutes: float) -> Iterator[tuple[str, float]]:
    """Time that one kernel does not use goes to the rest."""
    end = time.monotonic() + 60 * minutes
    for done, kernel in enumerate(kernels):
        left = max(0.0, end - time.monotonic())
        print(f"[{done + 1}/{len(kernels)}] {kernel}, {left:.0f} s left in all", file=sys.stderr)
        yield kernel, time.monotonic() + left / (len(kernels) - done)


def trials_of(kernels: list[str], folder: Folder, flags: argparse.Namespace) -> closing[Trials]:
    return closing(Trials(folder, kernels, flags.size, flags.patience))


def search_all(folder: Folder, flags: argparse.Namespace) -> list[str]:
    tools = Toolchain(flags.build, flags.device)
    kernels = matching(flags.kernels, tools.kernels())
    table = Table(flags.tables, flags.device)
    tools.update(kernels)
    steps.open_folder(folder, flags.device, tools, is_default=not flags.folder)

    def search_of(kernel: str) -> Search:
        return Search(kernel, table.kernels.get(kernel, {}), flags.from_plain, tools)

    if flags.step == "compile":
        for kernel, deadline in with_deadlines(kernels, flags.minutes):
            steps.compile_some(search_of(kernel), folder, sys.maxsize, deadline)
        return kernels
    with trials_of(kernels, folder, flags) as trials:
        for kernel, deadline in with_deadlines([*filter(trials.can_time, kernels)], flags.minutes):
            search = search_of(kernel)
            left = 1
            while left and time.monotonic() < deadline:
                left = steps.compile_some(search, folder, SHAPES_IN_A_ROUND, deadline)
                trials.measure(kernel, deadline)
            trials.confirm_leaders(kernel, deadline)
    return kernels


def measure_all(kernels: list[str], folder: Folder, flags: argparse.Namespace) -> None:
    with trials_of(kernels, folder, flags) as trials:
        for kernel, deadline in with_deadlines([*filter(trials.can_time, kernels)], flags.minutes):
            trials.measure(kernel, deadline)
            trials.confirm_leaders(kernel, deadline)


def run(flags: argparse.Namespace) -> None:
    folder = Folder(flags.folder or flags.build / f"tuning-{flags.device}")
    if flags.step == "list":
        print("\n".join(matching(flags.kernels, Toolchain(flags.build, flags.device).kernels())))
        return
    if flags.step in (None, "compile"):
        kernels = search_all(folder, flags)
    else:
        folder.plan()
        kernels = matching(flags.kernels, folder.kernels())
    if flags.step == "measure":
        measure_all(kernels, folder, flags)
    if flags.step in (None, "apply"):
        steps.apply(kernels, folder, Table(flags.tables, folder.plan().device))


if __name__ == "__main__":
    # Otherwise a candidate that hangs would outlive the tuner.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        run(parse())
    except (TunerError, OSError) as error:
        sys.exit(f"tools/tune: {error}")
    except KeyboardInterrupt:
        sys.exit("tools/tune: interrupted; the same command goes on from here")
