"""The JSON of a run, as docs/benchmark.md describes it."""

import json
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Json = dict[str, Any]

FORMAT = 1
INTERFACES = ("cpp", "command", "python")
TIMES = ("latency", "throughput", "first_call")
SIZES = ("workspace_bytes", "peak_host_bytes", "peak_device_bytes")


class Failure(Exception):
    """Its text is for the user."""


def run_program(main: Callable[[], int | None], failure_status: int = 1) -> None:
    try:
        sys.exit(main())
    except (Failure, OSError) as error:
        print(f"{Path(sys.argv[0]).name}: {error}", file=sys.stderr)
        sys.exit(failure_status)
    except KeyboardInterrupt:
        sys.exit(130)


def timing_of(milliseconds: Sequence[float]) -> Json:
    times, count = sorted(milliseconds), len(milliseconds)
    quartiles = {"ms": count // 2, "low": count // 4, "high": 3 * count // 4}
    return {name: times[place] for name, place in quartiles.items()} | {"runs": count}


def check_case(case: Json) -> None:
    for figures in (case.get(interface, {}) for interface in INTERFACES):
        numbers = [figures[size] for size in SIZES if size in figures]
        for time in (figures[name] for name in TIMES if name in figures):
            numbers += [time["ms"], time["low"], time["high"]]
        if not all(number >= 0 for number in numbers):
            raise ValueError("a figure is negative, or not a number")


def load(path: Path) -> Json:
    try:
        run: Json = json.loads(path.read_bytes())
        if run["format"] != FORMAT:
            raise Failure(f"{path} has format {run['format']}, but must have {FORMAT}")
        hardware_of(run)
        for case in run["cases"].values():
            check_case(case)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise Failure(f"{path} is not the JSON of a benchmark: {error!r}") from None
    return run


def save(run: Json, path: Path) -> None:
    """Whole or not at all."""
    temporary = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        temporary.write_text(json.dumps(run, indent=1) + "\n")
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def hardware_of(run: Json) -> str:
    return "{device} ({cpu}, {threads} threads)".format(**run["hardware"])


def merge(run: Json, more: Json) -> None:
    """Adds the figures of `more`, which replace any of the same name."""
    if run and hardware_of(run) != hardware_of(more):
        raise Failure(f"a run on {hardware_of(more)} cannot join one on {hardware_of(run)}")
    for key, value in more.items():
        if key not in ("cases", "cliffs"):
            run[key] = value
    if "cliffs" in more:
        run["cliffs"] = run.get("cliffs", {}) | more["cliffs"]
    for name, case in more["cases"].items():
        known = run.setdefault("cases", {}).get(name, {})
        # Figures of other images do not belong together.
        if known.get("generated") != case["generated"]:
            known = {}
        if {"latency", "throughput"} & case["cpp"].keys():
            known.pop("peer", None)
        run["cases"][name] = known | case | {"cpp": known.get("cpp", {}) | case["cpp"]}
