"""Chooses which shapes to try next, and makes their candidates."""

import itertools
import math
from dataclasses import replace

from tuner.folder import Candidate, Folder, Values, distance
from tuner.process import Failure
from tuner.toolchain import Toolchain

AUTOSCHEDULERS = {"cpu": ["Mullapudi2016", "Adams2019"], "cuda": ["Li2018", "Anderson2021"]}
# An autoscheduler can take all of a short search's time, and cannot win it.
SHAPES_BEFORE_RIVALS = 6
REGISTERS_OF_A_MULTIPROCESSOR = 65536
MOST_THREADS_OF_A_MULTIPROCESSOR = 2048


def registers_fit(cap: int, threads: int) -> bool:
    """Warps get their registers four at a time."""
    return cap * math.ceil(threads / 128) * 128 <= REGISTERS_OF_A_MULTIPROCESSOR


class Search:
    def __init__(self, kernel: str, row: Values, from_plain: bool, tools: Toolchain) -> None:
        self.kernel = kernel
        self._tools = tools
        self._space = tools.space(kernel, row)
        self._caps = self._space.pop("max_registers", [])
        # A cap that suits one kernel of a shared row could make another spill.
        self._takes_caps = not tools.is_shared(kernel)
        self._start = {
            name: choices[0] if from_plain else row.get(name, choices[0])
            for name, choices in self._space.items()
        }

    def untried(self, folder: Folder, device: str) -> list[Candidate]:
        """Those nearest to the fastest so far come first."""
        known = folder.candidates(self.kernel)
        tried = [candidate.shape for candidate in known if not candidate.autoscheduler]
        shapes = [
            dict(zip(self._space, choice, strict=True))
            for choice in itertools.product(*self._space.values())
        ]
        ranked = folder.ranked(self.kernel)
        centre = ranked[0].shape if ranked else self._start
        shapes.sort(key=lambda shape: distance(shape, centre))
        rivals = set(AUTOSCHEDULERS[device]) - {candidate.autoscheduler for candidate in known}
        untried = [
            Candidate(self.kernel, shape, is_start=shape == self._start)
            for shape in shapes
            if shape not in tried
        ]
        place = max(0, SHAPES_BEFORE_RIVALS - len(tried))
        untried[place:place] = [Candidate(self.kernel, {}, name) for name in sorted(rivals)]
        return untried

    def compile(self, candidate: Candidate, folder: Folder) -> list[Candidate]:
        """One for each cap on registers that is worth timing, or else one that has a fault."""
        try:
            ptx = self._tools.compile(candidate, folder.library(candidate))
            if not ptx or candidate.autoscheduler or not self._takes_caps:
                return [candidate]
            return self._capped(candidate, ptx)
        except Failure as failure:
            folder.library(candidate).unlink(missing_ok=True)
            return [replace(candidate, fault=str(failure))]

    def _capped(self, candidate: Candidate, ptx: str) -> list[Candidate]:
        """A lower cap can gain only if one more block then fits a multiprocessor."""
        values = candidate.values
        # A block of so many threads may not fit without a cap.
        stated = values.get("max_threads") or values.get("threads")
        threads = stated or values.get("threads_across", 32) * values.get("threads_down", 8)
        caps = {
            max(cap for cap in self._caps if registers_fit(cap, threads * blocks))
            for blocks in range(1, MOST_THREADS_OF_A_MULTIPROCESSOR // threads + 1)
        }
        kept: list[Candidate] = []
        used = None
        for cap in ([] if stated else [0]) + sorted(caps - {0}, reverse=True):
            if used is not None and cap >= used:
                continue
            used = self._tools.registers(ptx, cap)
            if used is None:
                break
            kept.append(replace(candidate, values=values | {"max_registers": cap}))
        if not kept:
            raise Failure("it spills registers, or its block does not fit")
        return kept
