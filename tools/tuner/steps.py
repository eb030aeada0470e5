"""Compile, measure and apply. Each skips what the work folder shows to be done."""

import hashlib
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from tuner import TunerError
from tuner.folder import Candidate, Folder, Plan, distance
from tuner.process import Failure, output_of
from tuner.search import Search
from tuner.table import Table
from tuner.toolchain import Toolchain

CORES = len(os.sched_getaffinity(0))
SIZES = {"cpu": "960x540", "cuda": "1920x1080"}
SMALL_SIZE = "340x256"
ROUNDS = 5
ROUNDS_TO_CONFIRM = 25
LEADERS = 3
# Any less could be noise.
LEAST_GAIN = 0.02


def show(candidate: Candidate, news: str) -> None:
    print(f"{candidate.kernel} {candidate.label}: {news}", file=sys.stderr)


def open_folder(folder: Folder, device: str, tools: Toolchain) -> None:
    program = tools.trial.read_bytes()
    plan = Plan(device, hashlib.sha256(program).hexdigest())
    if not folder.has_plan():
        folder.path.mkdir(parents=True, exist_ok=True)
        folder.trial.write_bytes(program)
        folder.trial.chmod(0o755)
        folder.save_plan(plan)
    elif (folder.plan().device, folder.plan().digest) != (plan.device, plan.digest):
        raise TunerError(f"{folder.path} is from another build or device: name a new --folder")


def compile_some(search: Search, folder: Folder, count: int, deadline: float) -> int:
    """Returns how many shapes were left to try beforehand."""

    def compile_one(shape: Candidate) -> None:
        if time.monotonic() < deadline:
            for candidate in search.compile(shape, folder):
                folder.save(candidate)
                show(candidate, f"dropped: {candidate.fault}" if candidate.fault else "compiled")

    untried = search.untried(folder, folder.plan().device)
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(compile_one, untried[:count]))
    return len(untried)


class Trials:
    """Times one kernel's candidates, each in a process of its own."""

    def __init__(self, kernel: str, folder: Folder, size: str | None, patience: float) -> None:
        self._kernel = kernel
        self._folder = folder
        self._patience = patience
        plan = folder.plan()
        self._command = (folder.trial, kernel, "--device", plan.device)
        self._size = SMALL_SIZE if kernel.endswith("_small") else size or SIZES[plan.device]
        hardware, _, self.workload = output_of(*self._command).strip().partition("\n")
        if plan.hardware not in ("", hardware):
            raise TunerError(f"{folder.path} was measured on {plan.hardware}, not {hardware}")
        plan.hardware = hardware
        folder.save_plan(plan)

    def measure(self, deadline: float) -> None:
        waiting = [c for c in self._folder.candidates(self._kernel) if not (c.ratio or c.fault)]
        while waiting and time.monotonic() < deadline:
            # From the start, the search moves towards whatever is faster.
            leaders = self._folder.ranked(self._kernel)
            waiting.sort(
                key=lambda c: distance(c.values, leaders[0].values) if leaders else not c.is_start
            )
            self._try(waiting.pop(0), ROUNDS)

    def confirm_leaders(self) -> None:
        """The fastest of many noisy timings is usually too good, so it is taken afresh."""
        while leader := next(
            (c for c in self._folder.ranked(self._kernel)[:LEADERS] if not c.is_confirmed), None
        ):
            leader.is_confirmed = True
            self._try(leader, ROUNDS_TO_CONFIRM)

    def _try(self, candidate: Candidate, rounds: int) -> None:
        try:
            text = output_of(
                *self._command,
                *("--library", self._folder.library(candidate), "--workload", self.workload),
                *("--size", self._size, "--rounds", str(rounds)),
                *("--fused-steps", str(candidate.values.get("fused_steps", 1))),
                *("--max-registers", str(candidate.values.get("max_registers", 0))),
                seconds=self._patience * rounds / ROUNDS,
            )
            candidate.ratio = float(text.split()[0])
            show(candidate, f"{candidate.ratio:.3f} of the built-in time on {self.workload}")
        except Failure as failure:
            candidate.ratio = None
            candidate.fault = str(failure)
            show(candidate, f"rejected: {candidate.fault}")
        self._folder.save(candidate)


def apply(kernels: list[str], folder: Folder, table: Table) -> None:
    changes = False
    for kernel in kernels:
        known = folder.candidates(kernel)
        print(f"{kernel}: {len(known)} candidates, {sum(bool(c.fault) for c in known)} with faults")
        for rival in (candidate for candidate in known if candidate.autoscheduler):
            print(f"  {rival.label}: {f'{rival.ratio:.3f}' if rival.ratio else 'no result'}")
        best = next((c for c in folder.ranked(kernel) if c.is_confirmed), None)
        if best and best.ratio:
            wins = best.ratio <= 1 - LEAST_GAIN
            print(f"  {best.label}: {best.ratio:.3f}, {'taken' if wins else 'so the table stays'}")
            if wins:
                table.kernels[kernel] = best.values
                changes = True
    if changes:
        table.hardware = folder.plan().hardware
        table.save()
        print(f"Wrote {table.path}. The next build uses it.")
