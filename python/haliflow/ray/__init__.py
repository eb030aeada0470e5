"""`haliflow extract` on a Ray cluster whose nodes share the clips' and the output's file system."""

import math
import os
import pickle
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow
import ray

from .. import _native

# A task keeps a GPU's threads busy with this many clips, and a worker's death redoes no more.
_MOST_CLIPS_IN_TASK = 32
# Short lists are cut finer, so that no worker is left with the last large task.
_FEWEST_TASKS_FOR_WORKER = 4
# A clip that kills each of its workers must end the job.
_RETRIES = 5


def _block(records: list[Any]) -> pyarrow.Table:
    return pyarrow.table({"records": [pickle.dumps(records)]})


def _records(block: pyarrow.Table) -> list[Any]:
    return [record for row in block["records"] for record in pickle.loads(row.as_py())]


class _Worker:
    def __init__(self, arguments: list[bytes], root: bytes, device: str, cores: int) -> None:
        self.worker = _native._ExtractWorker(arguments, root, device, cores)

    def __call__(self, block: pyarrow.Table) -> pyarrow.Table:
        return _block(self.worker.run(_records(block)))


def _crew(device: str, threads: int) -> tuple[str, int, int]:
    """The workers' device, their number, and the cores of each."""
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    with_gpus = [node for node in nodes if node.get("GPU", 0) >= 1]
    if device == "cuda" or (device == "auto" and with_gpus):
        if not with_gpus:
            raise RuntimeError("--device is cuda, but the Ray cluster has no GPU")
        cores = min(int(node.get("CPU", 0) // node["GPU"]) for node in with_gpus)
        return "cuda", sum(int(node["GPU"]) for node in with_gpus), cores
    cores = max(1, threads)
    workers = sum(int(node.get("CPU", 0) // cores) for node in nodes)
    if workers == 0:
        raise RuntimeError(f"no node of the Ray cluster has {cores} cores for a worker")
    return "cpu", workers, cores


def extract(arguments: Sequence[str | os.PathLike[str]]) -> None:
    """Does what `haliflow extract` does with these arguments, on the cluster of `ray.init`.

    Raises ValueError for wrong arguments, and OSError if a clip failed, once the rest are done.
    """
    encoded = [os.fsencode(argument) for argument in arguments]

    def distribute(clips: list[Any], root: bytes, device: str, threads: int) -> Iterator[Any]:
        if device not in ("auto", "cpu", "cuda"):
            raise ValueError(f"--device is {device}, but must be auto, cpu or cuda on Ray")
        if threads < 0:
            raise ValueError(f"--threads is {threads}, but must not be negative")
        if not clips:
            return
        if not ray.is_initialized():
            ray.init()
        device, workers, cores = _crew(device, threads)
        size = min(_MOST_CLIPS_IN_TASK, math.ceil(len(clips) / workers / _FEWEST_TASKS_FOR_WORKER))
        tasks = [_block(clips[start : start + size]) for start in range(0, len(clips), size)]
        outcomes = ray.data.from_arrow(tasks).map_batches(
            _Worker,
            fn_constructor_args=(encoded, root, device, max(1, cores)),
            compute=ray.data.ActorPoolStrategy(size=min(workers, len(tasks))),
            batch_size=1,  # A row is a task.
            batch_format="pyarrow",
            num_cpus=cores,
            num_gpus=1 if device == "cuda" else 0,
            max_task_retries=_RETRIES,
        )
        for block in outcomes.iter_batches(batch_size=None, batch_format="pyarrow"):
            yield from _records(block)

    _native._lead_extraction(encoded, distribute)
