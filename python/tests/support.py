"""Generated scenes, and the array libraries behind one face."""

import dataclasses
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import haliflow as hf
import numpy as np
import pytest

COMMAND = Path(sys.executable).with_name("haliflow")
HAS_GPU = "cuda:0" in hf.devices()
needs_gpu = pytest.mark.skipif(not HAS_GPU, reason="there is no GPU")


def scene(x=0.0, y=0.0, width=96, height=64, seed=0):
    """Smooth grey texture, moved right by x and down by y."""
    random = np.random.default_rng(seed)
    rows, columns = np.mgrid[:height, :width]
    waves = random.uniform(-0.7, 0.7, (24, 2)), random.uniform(0, 7, 24)
    total = sum(np.sin(a * (columns - x) + b * (rows - y) + c) for (a, b), c in zip(*waves))
    return np.clip(128 + 12 * total, 0, 255).round().astype(np.uint8)


def colour_scene(x=0.0, y=0.0, **size):
    return np.stack([scene(x, y, seed=seed, **size) for seed in range(3)], axis=-1)


def clip(count, make=scene, **size):
    """Each frame moves by another amount, so that no two flows are alike."""
    return np.stack([make(0.1 * i * i, 0.3 * i, **size) for i in range(count)])


def run_command(*arguments, **options):
    return subprocess.run(
        [COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False, **options
    )


def assert_same(found, expected):
    np.testing.assert_array_equal(found, expected, strict=True)


@dataclasses.dataclass
class Library:
    device: str
    put: Callable
    get: Callable = np.asarray
    is_mutable: bool = True

    def back(self, array):
        """As NumPy, if it is of this library and on its device."""
        sample = self.put(np.zeros((2, 2), np.uint8))
        assert type(array) is type(sample)
        assert array.__dlpack_device__() == sample.__dlpack_device__()
        return self.get(array)


def library_named(name):
    module_name, _, device = name.partition("-")
    if device == "cuda" and not HAS_GPU:
        pytest.skip("there is no GPU")
    module = pytest.importorskip(module_name)
    if module_name == "torch":
        return Library(
            device, lambda a: module.tensor(a.copy()).to(device), lambda t: t.cpu().numpy()
        )
    if module_name == "cupy":
        return Library(device, module.array, module.asnumpy)
    if module_name == "jax":
        place = module.devices(device)[0]
        return Library(device, lambda a: module.device_put(a, place), is_mutable=False)
    return Library(device, np.array)
