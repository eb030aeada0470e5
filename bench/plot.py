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
    "endpoint_error": ("Flow", "endpoint error, pixels"),
    "bad_pixels": ("Stereo", "bad pixels, per cent"),
    "psnr": ("Super-resolution", "PSNR, dB"),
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
        label = " to ".join(dict.fromkeys(f"{ratio:.1f}" for ratio in span)) + "×"
        axes.annotate(label, (span[1], row), (8, 0), textcoords="offset points", va="center")
    axes.axvline(1, color=INK, linewidth=1)
    make_logarithmic(axes.xaxis, "×")
    axes.set_xlim(right=axes.get_xlim()[1] * 1.8)
    axes.set_ylim(len(methods) - 0.4, -0.6)
    axes.set_yticks(range(len(methods)), list(methods))
    axes.grid(axis="x")
    axes.set_title("Speed-up over OpenCV" + (", with its parameters" if of_solvers else ""))
    peers = {series.source_of(case["peer"]) for cases in methods.values() for case in cases}
    caption(
        figure,
        f"A dot for each input. On {run['hardware']['device']}, against {' and '.join(sorted(peers))}.",
    )
    return figure


def place_labels(figure: Figure, axes: Any, labels: list[tuple[str, float, float, str]]) -> None:
    """Each goes to the first side of its point where it covers nothing and stays in the frame."""
    figure.draw_without_rendering()
    dot = Bbox.from_bounds(-5, -5, 10, 10)
    taken = [dot.translated(*axes.transData.transform((x, y))) for _, x, y, _ in labels]
    taken += [text.get_window_extent() for text in axes.texts]
    sides = [
        (6, 0, "left", "center"),
        (-6, 0, "right", "center"),
        (0, 6, "center", "bottom"),
        (0, -6, "center", "top"),
        (4, 4, "left", "bottom"),
        (4, -4, "left", "top"),
        (-4, -4, "right", "top"),
        (-4, 4, "right", "bottom"),
    ]
    for label, x, y, colour in labels:
        text = axes.annotate(
            label,
            (x, y),
            (0, 0),
            textcoords="offset points",
            color=colour,
            fontsize=8.5,
            in_layout=False,
        )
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
    figure = Figure(figsize=(8, 4.6), layout="constrained")
    axes = figure.subplots()
    labels = []
    for point in points:
        colour = COLOURS[point.solver]
        if point.milliseconds is None:
            axes.axhline(point.score, color=colour, linewidth=0.8, linestyle=":")
            place: Json = {"xycoords": axes.get_yaxis_transform(), "textcoords": "offset points"}
            axes.annotate(point.label, (1, point.score), (4, 0), va="center", fontsize=8.5, **place)
        else:
            axes.plot(point.milliseconds, point.score, "s" if colour == INK else "o", color=colour)
            labels.append((point.label, point.milliseconds, point.score, colour))
    make_logarithmic(axes.xaxis)
    if metric != "psnr":
        make_logarithmic(axes.yaxis, steps=(1, 2, 3, 5, 7))
    axes.margins(0.15, 0.1)
    task, unit = METRICS[metric]
    axes.set(title=f"{task}: accuracy against time", xlabel="milliseconds", ylabel=unit)
    axes.grid()
    solvers = [name for name in COLOURS if any(point.solver == name for point in points)]
    keys = [
        Line2D([], [], marker="s" if name == "opencv" else "o", linestyle="", color=COLOURS[name])
        for name in solvers
    ]
    figure.legend(keys, [NAMES[name] for name in solvers], loc="outside upper center", ncols=6)
    times = "them" if timed == samples else ", ".join(timed)
    scored = samples[0] if len(samples) == 1 else f"{len(samples)} samples"
    caption(
        figure,
        f"Mean score on {scored}, and time on {times}. On {run['hardware']['device']}. A dotted line has no time.",
    )
    place_labels(figure, axes, labels)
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
