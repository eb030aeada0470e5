#!/usr/bin/env python3
"""Draws a run's speed-ups, and its accuracy against time. Needs bench/requirements.txt."""

import argparse
import textwrap
from pathlib import Path
from typing import Any

import matplotlib
import results
import series
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter
from matplotlib.transforms import Bbox
from results import Failure, Json

NAMES = {
    "tvl1": "TV-L1",
    "farneback": "Farneback",
    "brox": "Brox",
    "csbp": "CSBP",
    "btvl1": "BTV-L1",
    "opencv": "OpenCV",
}
METRICS = {
    "endpoint_error": ("Flow", "endpoint error in pixels (lower is better)"),
    "bad_pixels": ("Stereo", "bad pixels in per cent (lower is better)"),
    "psnr": ("Super-resolution", "PSNR in dB (higher is better)"),
}
# There is no background, and each colour stands out from both white and black.
INK = "#777f89"
COLOURS = {
    "tvl1": "#2f81f7",
    "farneback": "#db6d28",
    "brox": "#2da44e",
    "csbp": "#a371f7",
    "btvl1": "#db61a2",
    "opencv": INK,
}
STYLE: Any = {
    **dict.fromkeys(
        [
            "text.color",
            "axes.labelcolor",
            "axes.edgecolor",
            "xtick.color",
            "ytick.color",
            "grid.color",
        ],
        INK,
    ),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.alpha": 0.2,
    "legend.frameon": False,
    "font.size": 10,
    # Names are text, whatever they hold.
    "text.parse_math": False,
    # The same run gives the same file.
    "svg.hashsalt": "haliflow",
}
# Where a label may go: its offset in points, and its alignment.
BESIDE_DOT = [
    (6, 0, "left", "center"),
    (-6, 0, "right", "center"),
    (0, 6, "center", "bottom"),
    (0, -6, "center", "top"),
]
BESIDE_LINE = [(-5, 1, "right", "bottom"), (-5, -2, "right", "top")]


def mark_of(solver: str) -> Json:
    return {"marker": "s" if solver == "opencv" else "o", "color": COLOURS[solver], "linestyle": ""}


def make_logarithmic(axis: Any, suffix: str = "", steps: tuple[int, ...] = (1, 2, 5)) -> None:
    axis.axes.set(**{f"{axis.axis_name}scale": "log"})
    axis.set_major_locator(LogLocator(subs=steps, numticks=99))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}{suffix}"))
    axis.set_minor_formatter(NullFormatter())


def caption(figure: Figure, text: str) -> None:
    width = int(13.5 * figure.get_figwidth())
    figure.supxlabel(textwrap.fill(text, width), fontsize=8.5)


def draw_speedups(run: Json, of_solvers: bool) -> Figure | None:
    methods = series.speedups(run, of_solvers)
    if not methods:
        return None
    figure = Figure(figsize=(8, 1.5 + 0.27 * len(methods)), layout="constrained")
    axes = figure.subplots()
    for row, cases in enumerate(methods.values()):
        ratios = [case["peer"]["speedup"] for case in cases]
        family = cases[0]["solver"].partition("_")[0]
        colour = COLOURS.get(family, COLOURS["tvl1"])
        span = [min(ratios), max(ratios)]
        axes.plot(span, [row, row], color=colour, alpha=0.35, linewidth=5)
        axes.plot(ratios, [row] * len(ratios), "o", color=colour)
        label = (
            " to ".join(dict.fromkeys(f"{ratio:.{2 if ratio < 2 else 1}f}" for ratio in span)) + "×"
        )
        axes.annotate(label, (span[1], row), (8, 0), textcoords="offset points", va="center")
    axes.axvline(1, color=INK, linewidth=1)
    make_logarithmic(axes.xaxis, "×")
    axes.set_xlim(right=axes.get_xlim()[1] * 1.8)
    axes.set_ylim(len(methods) - 0.4, -0.6)
    axes.set_yticks(range(len(methods)), list(methods))
    axes.grid(axis="x")
    axes.set_title("Speed-up over OpenCV" + (", with its parameters" if of_solvers else ""))
    peers = {series.source_of(case["peer"]) for cases in methods.values() for case in cases}
    against = " and ".join(sorted(peers))
    caption(figure, f"A dot for each input. On {run['hardware']['device']}, against {against}.")
    return figure


def place_labels(figure: Figure, axes: Any, points: list[series.Point]) -> None:
    """Each goes to the first side of its point where it covers nothing and stays in the frame."""
    figure.draw_without_rendering()
    points = sorted(points, key=lambda point: -point.score)
    places = [(point.milliseconds or axes.get_xlim()[1], point.score) for point in points]
    dot = Bbox.from_bounds(-5, -5, 10, 10)
    taken = [dot.translated(*axes.transData.transform(place)) for place in places]
    for point, place in zip(points, places):
        label = point.label if point.solver == "opencv" else f"preset {point.label}"
        text = axes.annotate(label, place, (0, 0), textcoords="offset points", in_layout=False)
        text.set(color=COLOURS[point.solver], fontsize=8.5)
        sides = BESIDE_DOT if point.milliseconds else BESIDE_LINE
        for across, up, horizontal, vertical in [*sides, sides[0]]:
            text.set(position=(across, up), ha=horizontal, va=vertical)
            box = text.get_window_extent()
            if box.count_overlaps(taken) == 0 and axes.bbox.x0 < box.x0 and box.x1 < axes.bbox.x1:
                break
        taken.append(box)


def draw_tradeoff(run: Json, metric: str) -> Figure | None:
    points, samples, timed = series.tradeoffs(run, metric)
    if not points or not timed:
        return None
    figure = Figure(figsize=(8, 4.8), layout="constrained")
    axes = figure.subplots()
    for point in points:
        if point.milliseconds is None:
            axes.axhline(point.score, color=INK, linewidth=0.8, linestyle=":")
        else:
            axes.plot(point.milliseconds, point.score, **mark_of(point.solver))
    make_logarithmic(axes.xaxis)
    if metric != "psnr":
        make_logarithmic(axes.yaxis, steps=(1, 2, 3, 5, 7))
    axes.margins(0.15, 0.1)
    task, unit = METRICS[metric]
    axes.set(title=f"{task}: accuracy against time", xlabel="milliseconds", ylabel=unit)
    axes.grid()
    solvers = [name for name in COLOURS if any(point.solver == name for point in points)]
    keys = [Line2D([], [], **mark_of(name)) for name in solvers]
    figure.legend(keys, [NAMES[name] for name in solvers], loc="outside right center")
    times = "the same" if timed == samples else ", ".join(timed)
    note = "" if all(point.milliseconds for point in points) else " Dotted lines have no time."
    scored = samples[0] if len(samples) == 1 else f"{len(samples)} samples"
    caption(
        figure,
        f"Mean score on {scored}, and time on {times}. On {run['hardware']['device']}.{note}",
    )
    place_labels(figure, axes, points)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--format", choices=["svg", "png"], default="svg")
    flags = parser.parse_args()
    run = results.load(flags.run)
    matplotlib.rcParams.update(STYLE)
    figures = {"speedup": draw_speedups(run, True), "speedup_arrays": draw_speedups(run, False)}
    for metric, task in zip(METRICS, ["flow", "stereo", "superres"]):
        figures[f"accuracy_{task}"] = draw_tradeoff(run, metric)
    if not any(figures.values()):
        raise Failure(f"{flags.run} has neither a peer's times nor scores")
    flags.folder.mkdir(parents=True, exist_ok=True)
    for name, figure in figures.items():
        if figure:
            path = flags.folder / f"{name}.{flags.format}"
            metadata = dict.fromkeys(["Date", "Creator"]) if flags.format == "svg" else None
            figure.savefig(path, transparent=True, metadata=metadata)
            print(path)


if __name__ == "__main__":
    results.run_program(main)
