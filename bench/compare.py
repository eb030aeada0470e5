#!/usr/bin/env python3
"""Compares two runs. Exits with 1 for a regression or a missing figure, and 2 if it cannot tell."""

import argparse
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import results
from results import Failure, Json

# Fresh processes vary more, and their allocators round.
FIRST_CALL_SLACK = 2.5
PEAK_SLACK_BYTES = 8 << 20


@dataclass
class Figure:
    """Less is better. `low` and `high` bound its noise."""

    shown: float
    value: float
    low: float
    high: float
    tolerance: float


def exact(value: float, tolerance: float, slack: float = 0) -> Figure:
    return Figure(value, value, value, value + slack, tolerance)


def figures_of(case: Json, flags: argparse.Namespace) -> Iterator[tuple[str, Figure]]:
    if accuracy := case.get("accuracy"):
        # JSON has null for a score that is not a number.
        score = math.nan if accuracy["score"] is None else accuracy["score"]
        error = 10 ** (-score / 20) if accuracy["metric"] == "psnr" else score
        figure = exact(math.inf if math.isnan(error) else error, flags.accuracy)
        figure.shown = score
        yield accuracy["metric"], figure
    for interface in () if flags.accuracy_only else results.INTERFACES:
        for name, value in case.get(interface, {}).items():
            if name in results.TIMES:
                tolerance = flags.time * (FIRST_CALL_SLACK if name == "first_call" else 1)
                figure = Figure(value["ms"], value["ms"], value["low"], value["high"], tolerance)
                yield f"{interface} {name} ms", figure
            elif name in results.SIZES:
                slack = PEAK_SLACK_BYTES if name.startswith("peak") else 0
                yield f"{interface} {name}", exact(value, flags.memory, slack)


def all_figures(run: Json, flags: argparse.Namespace) -> dict[str, Figure]:
    return {
        f"{name}{' (generated)' if case.get('generated') else ''}: {what}": figure
        for name, case in run["cases"].items()
        for what, figure in figures_of(case, flags)
    }


def verdict_on(old: Figure, new: Figure) -> str | None:
    if new.value > old.value * (1 + old.tolerance):
        return "worse" if new.low > old.high else "within noise"
    if old.value > new.value * (1 + old.tolerance):
        return "better" if old.low > new.high else "within noise"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    for name, share in ("time", 0.1), ("memory", 0.02), ("accuracy", 0.01):
        parser.add_argument(f"--{name}", type=float, default=share, help=f"tolerance; {share}")
    parser.add_argument("--accuracy-only", action="store_true", help="as for other hardware")
    parser.add_argument("--allow-missing", action="store_true", help="if the new run is a subset")
    flags = parser.parse_args()
    if not all(share >= 0 for share in (flags.time, flags.memory, flags.accuracy)):
        parser.error("a tolerance is a share of 0 or more")

    runs = [results.load(path) for path in (flags.old, flags.new)]
    hardware = [results.hardware_of(run) for run in runs]
    if hardware[0] != hardware[1] and not flags.accuracy_only:
        raise Failure(f"the runs are from {' and from '.join(hardware)}: try --accuracy-only")
    old, new = (all_figures(run, flags) for run in runs)
    if not old.keys() & new.keys():
        raise Failure("the runs have no figure in common")

    lines: dict[str, list[str]] = {"better": [], "within noise": [], "missing": [], "worse": []}
    for name, figure in old.items():
        if name not in new:
            lines["missing"].append(name)
        elif verdict := verdict_on(figure, new[name]):
            lines[verdict].append(f"{name}: {figure.shown:.5g} to {new[name].shown:.5g}")
    for verdict, found in lines.items():
        for line in () if verdict == "missing" and flags.allow_missing else found:
            print(f"{verdict}: {line}")
    counts = [f"{len(found)} {verdict}" for verdict, found in lines.items()]
    print(f"of {len(old)} figures: {', '.join(counts)}; {len(new.keys() - old.keys())} are new")
    return 1 if lines["worse"] or (lines["missing"] and not flags.allow_missing) else 0


if __name__ == "__main__":
    results.run_program(main, failure_status=2)
