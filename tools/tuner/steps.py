"""The steps compile and apply. Each skips what the work folder shows to be done."""

import hashlib
import os
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from tuner import TunerError
from tuner.folder import Candidate, Folder, Plan
from tuner.search import Search
from tuner.table import Table
from tuner.toolchain import Toolchain

CORES = len(os.sched_getaffinity(0))
# Any less could come from where the two solvers lie in memory.
LEAST_GAIN = 0.01


def open_folder(folder: Folder, device: str, tools: Toolchain, is_default: bool) -> None:
    program = tools.trial.read_bytes()
    plan = Plan(device, hashlib.sha256(program).hexdigest())
    if folder.has_plan() and replace(folder.plan(), hardware="") != plan:
        if not is_default:
            raise TunerError(f"{folder.path} is from another build or device: name a new --folder")
        # Every search that changes a table leads here.
        earlier = folder.path.with_suffix(".earlier")
        shutil.rmtree(earlier, ignore_errors=True)
        folder.path.rename(earlier)
        print(f"The build has changed, so its earlier work is now in {earlier}", file=sys.stderr)
    if not folder.has_plan():
        folder.path.mkdir(parents=True, exist_ok=True)
        folder.trial.write_bytes(program)
        folder.save_plan(plan)


def compile_some(search: Search, folder: Folder, count: int, deadline: float) -> int:
    """Returns how many shapes were left to try beforehand."""

    def compile_one(shape: Candidate) -> None:
        if time.monotonic() < deadline:
            for candidate in search.compile(shape, folder):
                folder.save(candidate)
                candidate.show(f"dropped: {candidate.fault}" if candidate.fault else "compiled")

    untried = search.untried(folder, folder.plan().device)
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(compile_one, untried[:count]))
    return len(untried)


def apply(kernels: list[str], folder: Folder, table: Table) -> None:
    changes = False
    for kernel in kernels:
        known = folder.candidates(kernel)
        print(f"{kernel}: {len(known)} candidates, {sum(bool(c.fault) for c in known)} with faults")
        for rival in (candidate for candidate in known if candidate.autoscheduler):
            print(f"  {rival.label}: {f'{rival.ratio:.3f}' if rival.ratio else 'no result'}")
        best = next((c for c in folder.ranked(kernel) if c.is_confirmed), None)
        if best and best.ratio:
            wins = best.ratio <= 1 - LEAST_GAIN and best.upper_quartile < 1
            print(f"  {best.label}: {best.ratio:.3f}, {'taken' if wins else 'so the table stays'}")
            if wins:
                table.kernels[kernel] = best.values
                changes = True
        elif not all(c.fault for c in known if not c.autoscheduler):
            print("  none has had its trials: measure, or give it more --minutes")
    if changes:
        table.hardware = folder.plan().hardware
        table.save()
        print(f"Wrote {table.path}. The next build uses it.")
