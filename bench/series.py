"""What plot.py draws, from the JSON of a run."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean, geometric_mean

from results import Json


def source_of(peer: Json) -> str:
    return (
        "OpenCV's CUDA modules, as recorded"
        if peer["source"] == "recorded"
        else str(peer["source"])
    )


def speedups(run: Json, of_solvers: bool) -> dict[str, list[Json]]:
    """By method, the cases in which OpenCV does the same work."""
    methods = defaultdict(list)
    for case in run["cases"].values():
        is_same_work = case["preset"] == ("opencv" if of_solvers else "")
        if "peer" in case and "accuracy" not in case and is_same_work:
            methods[case["method"]].append(case)
    return dict(methods)


@dataclass
class Point:
    label: str
    # One of ours, or "opencv".
    solver: str
    score: float
    milliseconds: float | None


def tradeoffs(run: Json, metric: str) -> tuple[list[Point], list[str], list[str]]:
    """A point for each method that has a score for every sample; those samples; and the ones whose
    times are averaged, which are those that every timed method has."""
    scores: dict[tuple[str, str], Json] = defaultdict(dict)
    times: dict[tuple[str, str], Json] = defaultdict(dict)
    for case in run["cases"].values():
        if case.get("accuracy", {}).get("metric") != metric:
            continue
        sample, ours = case["input"].partition("/")[2], (case["solver"], case["preset"])
        scores[ours][sample] = case["accuracy"]["score"]
        times[ours][sample] = case["cpp"]["latency"]["ms"]
        for method, score in case["accuracy"]["recorded"].items():
            scores["opencv", f"{method} (recorded)"][sample] = score
        if peer := case.get("peer"):
            is_recorded = peer["source"] == "recorded"
            theirs = ("opencv", peer["name"] + (" (recorded)" if is_recorded else ""))
            times[theirs][sample] = peer["ms"]
            if "score" in peer:
                scores[theirs][sample] = peer["score"]

    samples = {sample for by_sample in scores.values() for sample in by_sample}
    complete = [key for key, by in scores.items() if by.keys() == samples and all(by.values())]
    timed = samples.intersection(*(times[key] for key in complete if times[key]))
    mean = fmean if metric == "psnr" else geometric_mean
    points = []
    for key in complete:
        time = geometric_mean(times[key][name] for name in timed) if times[key] and timed else None
        points.append(Point(key[1], key[0], mean(scores[key].values()), time))
    return points, sorted(samples), sorted(timed)
