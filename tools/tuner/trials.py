"""Times candidates with the work folder's copy of haliflow-trial."""

import itertools
import sys
import time
from statistics import geometric_mean

from tuner import TunerError
from tuner.folder import Candidate, Folder, distance
from tuner.process import Failure, Server, output_of

SIZES = {"cpu": ["960x540", "584x388"], "cuda": ["1920x1080", "1280x720", "800x600"]}
SMALL_SIZES = ["340x256", "224x168"]
# Leaves a part of a tile and of a vector over, where a schedule is most likely to be wrong.
ODD_SIZE = "641x483"
ROUNDS = 5
ROUNDS_TO_CONFIRM = 25
LEADERS = 3


class Trials:
    def __init__(
        self, folder: Folder, kernels: list[str], sizes: list[str] | None, patience: float
    ) -> None:
        self._folder = folder
        self._patience = patience
        plan = folder.plan()
        self._sizes = sizes or SIZES[plan.device]
        # A copy of the folder may have lost the permission.
        folder.trial.chmod(0o755)
        command = (folder.trial, "--device", plan.device)
        hardware, *found = output_of(*command, "--survey", *kernels).splitlines()
        if plan.hardware not in ("", hardware):
            raise TunerError(f"{folder.path} was measured on {plan.hardware}, not {hardware}")
        plan.hardware = hardware
        folder.save_plan(plan)
        self._workloads = dict(line.split() for line in found)
        self._server = Server(command, folder.path)

    def close(self) -> None:
        self._server.stop()

    def can_time(self, kernel: str) -> bool:
        if kernel not in self._workloads:
            print(f"{kernel}: skipped, since none of the tuner's workloads uses it", file=sys.stderr)
        return kernel in self._workloads

    def measure(self, kernel: str, deadline: float) -> None:
        self._forget_other_terms(kernel)
        waiting = [c for c in self._folder.candidates(kernel) if not (c.ratio or c.fault)]
        while waiting and time.monotonic() < deadline:
            # From the start, the search moves towards whatever is faster.
            leaders = self._folder.ranked(kernel)
            waiting.sort(
                key=lambda c: distance(c.values, leaders[0].values) if leaders else not c.is_start
            )
            self._try(waiting.pop(0))

    def confirm_leaders(self, kernel: str, deadline: float) -> None:
        """The fastest of many timings is partly lucky, in its noise and in how its tiles fit."""
        for done in itertools.count():
            unsure = [c for c in self._folder.ranked(kernel)[:LEADERS] if not c.is_confirmed]
            # A leader that falls back makes room for the next, so this could go through them all.
            if not unsure or (done >= LEADERS and time.monotonic() >= deadline):
                return
            unsure[0].is_confirmed = True
            self._try(unsure[0])

    def _sizes_for(self, kernel: str) -> list[str]:
        return SMALL_SIZES if kernel.endswith("_small") else self._sizes

    def _forget_other_terms(self, kernel: str) -> None:
        """Times at other sizes do not compare, and a rejection may have been the terms' fault."""
        for c in self._folder.candidates(kernel):
            was_hurried = c.fault and c.patience < self._patience
            if c.sizes and (c.sizes != self._sizes_for(kernel) or was_hurried):
                self._folder.save(Candidate(kernel, c.values, c.autoscheduler, c.is_start))

    def _try(self, candidate: Candidate) -> None:
        if not (library := self._folder.library(candidate)).exists():
            raise TunerError(f"{library} is missing: copy the whole folder, or name a new one")
        sizes = candidate.sizes = self._sizes_for(candidate.kernel)
        candidate.patience = self._patience
        rounds = ROUNDS_TO_CONFIRM if candidate.is_confirmed else ROUNDS
        try:
            if candidate.is_confirmed:
                self._time(candidate, ODD_SIZE, 1)
            ratios = [
                self._time(candidate, size, rounds)
                for size in (sizes if candidate.is_confirmed else sizes[:1])
            ]
            candidate.ratio, candidate.upper_quartile = map(geometric_mean, zip(*ratios))
            workload = self._workloads[candidate.kernel]
            candidate.show(f"{candidate.ratio:.3f} of the built-in time on {workload}")
        except Failure as failure:
            candidate.ratio = None
            candidate.fault = str(failure)
            candidate.show(f"rejected: {candidate.fault}")
        self._folder.save(candidate)

    def _time(self, candidate: Candidate, size: str, rounds: int) -> list[float]:
        request = (
            *(self._workloads[candidate.kernel], *size.split("x"), candidate.kernel),
            self._folder.library(candidate).relative_to(self._folder.path),
            *(candidate.values.get("fused_steps", 1), candidate.values.get("max_registers", 0)),
            rounds,
        )
        seconds = self._patience * max(1, rounds / ROUNDS)
        answer = self._server.ask(" ".join(map(str, request)), seconds)
        return [float(ratio) for ratio in answer.split()]
