"""The time of each kernel on a GPU, and its share of the limits, from Nsight Compute."""

import csv
from pathlib import Path

from processes import Command
from results import Failure, Json

TIME = "gpu__time_duration.sum"
SHARES = {
    "memory_share": "dram__throughput.avg.pct_of_peak_sustained_elapsed",
    "arithmetic_share": "sm__throughput.avg.pct_of_peak_sustained_elapsed",
}


def profiler(log: Path) -> Command:
    """It goes before haliflow-bench, which turns it on for the launches that it picks."""
    flags = "--profile-from-start off --clock-control none --cache-control none --print-units base"
    metrics = ",".join([TIME, *SHARES.values()])
    return ["ncu", *flags.split(), "--metrics", metrics, "--csv", "--log-file", log]


def read_launches(log: Path) -> list[Json]:
    """In order, each with its entry and its metrics."""
    launches: dict[str, Json] = {}
    for row in csv.DictReader(line for line in log.read_text().splitlines() if line[:1] == '"'):
        launch = launches.setdefault(row["ID"], {"entry": row["Kernel Name"]})
        try:
            launch[row["Metric Name"]] = float(row["Metric Value"].replace(",", ""))
        except ValueError:
            raise Failure(f"ncu gives {row['Metric Value']} for {row['Metric Name']}") from None
    return list(launches.values())


def add_metrics(cases: list[Json], log: Path) -> None:
    """Replaces each case's groups of like launches by totals for each of our kernels."""
    groups = [group for case in cases for group in case["kernels"]]
    launches = read_launches(log)
    if [group["entry"] for group in groups] != [launch["entry"] for launch in launches]:
        raise Failure(f"ncu's {len(launches)} launches are not the {len(groups)} that were picked")
    in_order = iter(launches)
    for case in cases:
        totals: dict[str, Json] = {}
        for group, launch in zip(case["kernels"], in_order):
            empty = {"name": group["name"]} | dict.fromkeys(["launches", "ms", *SHARES], 0)
            total = totals.setdefault(group["name"], empty)
            milliseconds = group["launches"] * launch[TIME] / 1e6
            total["launches"] += group["launches"]
            total["ms"] += milliseconds
            for share, metric in SHARES.items():
                total[share] += (launch[metric] / 100 - total[share]) * milliseconds / total["ms"]
        case["kernels"] = list(totals.values())
