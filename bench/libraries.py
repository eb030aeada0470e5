"""The array libraries that haliflow's Python package takes."""

import dataclasses
import importlib
from collections.abc import Callable
from typing import Any

import numpy as np


@dataclasses.dataclass
class Library:
    device: str
    put: Callable[[Any], Any] = np.array
    get: Callable[[Any], Any] = np.asarray
    wait: Callable[[], object] = lambda: None


def library_named(name: str) -> Library:
    module = importlib.import_module(name)
    if name == "torch":
        wait = module.cuda.current_stream().synchronize
        return Library("cuda", lambda a: module.tensor(a).cuda(), lambda t: t.cpu().numpy(), wait)
    if name == "cupy":
        wait = module.cuda.get_current_stream().synchronize
        return Library("cuda", module.array, module.asnumpy, wait)
    if name == "jax":
        return Library("cuda", module.device_put)
    return Library("cpu")
