#!/usr/bin/env python3
"""Measures cases through C++, the command and Python, and writes one JSON file.

Other flags go to haliflow-bench, such as --suite, --sizes, --filter and --device.
"""

import argparse
import filecmp
import importlib.util
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nsight
import processes
import results
from processes import Command
from results import Failure, Json

PARTS = ["cpp", "cpp-first", "command", "python", "python-first", "kernels"]
HERE = Path(__file__).resolve().parent
# The cases whose images are on disk at one time have about this many.
MOST_PIXELS = 200_000_000


def is_repeatable(case: Json) -> bool:
    """Whether it is of the suite presets or arrays, and other programs have its call."""
    size = f"{case['width']}x{case['height']}"
    is_compiled_in = case["solver"].startswith("changed_")
    return case["input"].startswith(size) and "_fixed" not in case["method"] and not is_compiled_in


def command_for(case: Json, folder: Path, out: Path) -> Command | None:
    """Its arguments, if it has a command, and if a file can stand for its images."""
    solver, preset = case["solver"], f"--preset={case['preset']}"
    pair: list[str | Path] = [folder / "in/0.npy", folder / "in/1.npy", "-o", out / "0.npy"]
    commands: dict[str, Command] = {
        **{
            name: ["flow", *pair, preset, f"--method={name}"]
            for name in ("tvl1", "farneback", "brox")
        },
        "csbp": ["stereo", *pair, preset, "--disparities=128"],
        "btvl1": ["superres", folder / "in", "-o", out, preset, "--scale=4"],
        "warp": ["warp", *pair],
    }
    return None if case["unaligned"] else commands.get(solver)


class Session:
    def __init__(self, flags: argparse.Namespace, bench_flags: list[str], scratch: Path):
        self.flags, self.scratch = flags, scratch
        self.reply = scratch / "reply.json"
        self.bench = [flags.bin / "haliflow-bench", *bench_flags, "--json", self.reply]
        self.run = results.load(flags.json) if flags.append and flags.json.exists() else {}
        self.named = [f"--case={name}" for name in flags.case]
        self.listed = self.ask("--measure=nothing", *self.named)
        self.on_gpu = self.listed["device"] != "cpu"
        # Nothing is written until there is a figure to keep.
        results.merge(self.run, self.listed)

    def ask(self, *arguments: str, under: Command = ()) -> Json:
        processes.run([*under, *self.bench, *arguments])
        return results.load(self.reply)

    def add(self, more: Json) -> None:
        """What has been measured is kept, whatever happens later."""
        results.merge(self.run, more)
        results.save(self.run, self.flags.json)

    def note(self, name: str, interface: str, figures: Json) -> None:
        self.run["cases"][name].setdefault(interface, {}).update(figures)
        results.save(self.run, self.flags.json)
        cells = [f"{key} {figures[key]['ms']:.4g} ms" for key in results.TIMES if key in figures]
        cells += [f"{key[:-6]} {figures[key] >> 20} MiB" for key in results.SIZES if key in figures]
        print(f"{name:<44} {interface:<8}", ", ".join(cells).replace("_", " "), flush=True)

    def afresh(self, command: Command, name: str, interface: str) -> Json:
        """The first run fills the driver's cache of kernels. It is watched, and not timed."""

        def read() -> Json:
            """What a process says of itself comes before what is seen of it."""
            return (
                {} if interface == "command" else results.load(self.reply)["cases"][name][interface]
            )

        watched = processes.run(command, watch_gpus_every=0.001 if self.on_gpu else None)
        figures = {"peak_host_bytes": watched.host_bytes} | read()
        times = []
        for _ in range(self.flags.repeats):
            whole = processes.run(command).milliseconds
            times.append(read().get("first_call", {}).get("ms", whole))
        figures |= {"peak_device_bytes": watched.gpu_bytes} if self.on_gpu else {}
        return figures | {"first_call": results.timing_of(times)}

    def time_cpp(self) -> None:
        command = [*self.bench, "--measure=both-times", *self.named]
        self.reply.unlink()
        status = subprocess.run(command, check=False).returncode
        if self.reply.exists():
            self.add(results.load(self.reply))
        if status != 0:
            raise Failure("haliflow-bench failed")

    def start_cpp(self) -> None:
        for name in self.listed["cases"]:
            command = [*self.bench, "--measure=first-call", f"--case={name}"]
            self.note(name, "cpp", self.afresh(command, name, "cpp"))

    def profile_kernels(self) -> None:
        log = self.scratch / "ncu.csv"
        profiler = nsight.profiler(log) if self.on_gpu else ()
        run = self.ask("--measure=kernels", *self.named, under=profiler)
        if self.on_gpu:
            nsight.add_metrics(list(run["cases"].values()), log)
        for name, case in run["cases"].items():
            case["kernels"].sort(key=lambda kernel: -kernel["ms"])
            print(f"\n{name:<44} launches         ms    of time     memory arithmetic")
            total = sum(kernel["ms"] for kernel in case["kernels"])
            for kernel in case["kernels"]:
                shares = [kernel[share] for share in nsight.SHARES if share in kernel]
                print(
                    f"  {kernel['name']:<42} {kernel['launches']:8g} {kernel['ms']:10.4g}",
                    *(f"{share:10.0%}" for share in [kernel["ms"] / total, *shares]),
                )
        self.add(run)

    def saved_batches(self) -> Iterator[tuple[Path, Json]]:
        """A folder with the images of some cases, and those cases."""
        waiting = [item for item in self.listed["cases"].items() if is_repeatable(item[1])]
        if not waiting:
            raise Failure("the command and Python run the suites presets and arrays")
        while waiting:
            batch: Json = {}
            while waiting and sum(c["width"] * c["height"] for c in batch.values()) < MOST_PIXELS:
                batch.update([waiting.pop(0)])
            folder = self.scratch / "cases"
            self.ask("--measure=nothing", f"--save={folder}", *(f"--case={name}" for name in batch))
            yield folder, batch
            shutil.rmtree(folder)

    def start_command(self, name: str, case: Json, folder: Path) -> None:
        out = folder / "command"
        if arguments := command_for(case, folder, out):
            out.mkdir()
            device = [
                f"--device={self.run['device']}",
                f"--threads={self.run['hardware']['threads']}",
            ]
            figures = self.afresh(
                [self.flags.bin / "haliflow", *arguments, *device], name, "command"
            )
            expected = next((folder / "out").iterdir())
            if not filecmp.cmp(expected, out / expected.name, shallow=False):
                raise Failure(f"{name}: the result has other bits from the command than from C++")
            self.note(name, "command", figures)

    def python_command(self, mode: str, folder: Path, cases: Json) -> Command:
        results.save(self.listed | {"cases": cases}, self.reply)
        return [sys.executable, HERE / "python_cases.py", mode, folder, self.reply]

    def repeat_elsewhere(self, parts: list[str]) -> None:
        for folder, batch in self.saved_batches():
            for name, case in batch.items():
                if "command" in parts:
                    self.start_command(name, case, folder / name)
                if "python-first" in parts:
                    command = self.python_command("first", folder, {name: case})
                    self.note(name, "python", self.afresh(command, name, "python"))
            if "python" in parts:
                processes.run(self.python_command("warm", folder, batch))
                for name, case in results.load(self.reply)["cases"].items():
                    self.note(name, "python", case["python"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--json", type=Path, required=True, help="the file to write")
    parser.add_argument("--append", action="store_true", help="add to the figures in that file")
    parser.add_argument("--case", action="append", default=[], help="a case's whole name")
    parser.add_argument("--parts", default=",".join(PARTS), help="some of %(default)s")
    parser.add_argument("--repeats", type=int, default=3, help="timed starts of a fresh process")
    parser.add_argument("--bin", type=Path, default=HERE.parent / "build/bin", help="the programs")
    flags, bench_flags = parser.parse_known_args()
    flags.bin, parts = flags.bin.absolute(), flags.parts.split(",")
    if not set(parts) <= set(PARTS) or flags.repeats < 1:
        parser.error(f"--parts takes some of {','.join(PARTS)}, and --repeats at least 1")
    if not flags.json.parent.is_dir() or flags.json.is_dir():
        parser.error("--json must name a file in a folder that exists")
    if "python" in flags.parts and not importlib.util.find_spec("haliflow"):
        parser.error(f"{sys.executable} has no haliflow: install it, or choose other --parts")
    if not any(flag.startswith("--suite") for flag in bench_flags):
        has_sizes = any(flag.startswith("--sizes") for flag in bench_flags)
        bench_flags += ["--suite=presets"] + ([] if has_sizes else ["--sizes=340x256,1920x1080"])

    with tempfile.TemporaryDirectory() as scratch:
        session = Session(flags, bench_flags, Path(scratch))
        if "kernels" in parts and session.on_gpu and not shutil.which("ncu"):
            parser.error("a GPU's kernels need Nsight Compute's ncu: or choose other --parts")
        if "cpp" in parts:
            session.time_cpp()
        if "cpp-first" in parts:
            session.start_cpp()
        if "kernels" in parts:
            session.profile_kernels()
        if {"command", "python", "python-first"} & set(parts):
            session.repeat_elsewhere(parts)


if __name__ == "__main__":
    results.run_program(main)
