"""What DLPack leaves to each array library: its current stream, and its allocator."""

import collections
import functools
import sys
import threading
from typing import Any


class Framework:
    """Any library of the array API, such as JAX. It tells of no stream, so calls wait."""

    is_mutable = False

    def export(self, array: Any) -> Any:
        """A DLPack capsule, whose pixels are ready on the call's stream."""
        host, default_stream = 1, 1
        on_host = array.__dlpack_device__()[0] == host
        return array.__dlpack__(stream=None if on_host else default_stream)

    def export_to_write(self, array: Any) -> Any:
        """Likewise, for a caller's array that is about to change."""
        return self.export(array)

    def current_stream(self, gpu: int) -> tuple[int, Any] | None:
        """Its handle, and an object that keeps it alive."""
        return None

    def hold(self, arrays: list[Any], stream: Any) -> None:
        """Keeps the arrays' memory from reuse until the work now on the stream is finished."""
        raise NotImplementedError

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        """If arrays are mutable: a new dense one beside `like`."""
        raise NotImplementedError

    def adopt(self, like: Any, result: Any, dtype: str) -> Any:
        """If they are not: the library's view of a finished result in haliflow's memory."""
        library = like.__array_namespace__()
        array = library.from_dlpack(result)
        if array.dtype != getattr(library, dtype):
            raise TypeError(
                f"the result is {dtype}, but its library narrows that to {array.dtype}: "
                "ask for another dtype, or in JAX set jax_enable_x64"
            )
        return array


class NumPy(Framework):
    is_mutable = True

    def __init__(self, numpy: Any) -> None:
        self.numpy = numpy

    def export(self, array: Any) -> Any:
        return array.__dlpack__(max_version=(1, 0))

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        return self.numpy.empty(shape, dtype)


class MaskedNumPy(NumPy):
    def export(self, array: Any) -> Any:
        raise BufferError("its mask would be lost: pass its data, with mask= for what counts")


class PyTorch(Framework):
    """`Tensor.__dlpack__` and `cuda.current_stream` each take as long as a kernel's launch."""

    is_mutable = True

    def __init__(self, torch: Any) -> None:
        self.torch = torch
        self.to_dlpack = torch.utils.dlpack.to_dlpack
        self.increment_version = torch.autograd.graph.increment_version
        self.streams: dict[tuple[int, int], Any] = {}

    def export(self, array: Any) -> Any:
        if array.requires_grad:
            raise BufferError("it requires a gradient, which haliflow does not give: detach it")
        if array.is_neg():
            raise BufferError("its memory lacks a pending negation: call resolve_neg()")
        return self.to_dlpack(array)

    def export_to_write(self, array: Any) -> Any:
        capsule = self.export(array)
        # Autograd may have saved the old values for a backward pass.
        self.increment_version(array)
        return capsule

    def current_stream(self, gpu: int) -> tuple[int, Any]:
        handle = self.torch._C._cuda_getCurrentRawStream(gpu)
        stream = self.streams.get((gpu, handle))
        if stream is None:
            stream = self.streams[gpu, handle] = self.torch.cuda.current_stream(gpu)
        return handle, stream

    def hold(self, arrays: list[Any], stream: Any) -> None:
        for array in arrays:
            array.record_stream(stream)

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        return like.new_empty(shape, dtype=getattr(self.torch, dtype))


class CuPy(Framework):
    is_mutable = True

    def __init__(self, cupy: Any) -> None:
        self.cupy = cupy
        self.lock = threading.Lock()
        self.in_use: collections.deque[tuple[Any, list[Any]]] = collections.deque()

    def export(self, array: Any) -> Any:
        unordered = -1
        return array.__dlpack__(stream=unordered)

    def current_stream(self, gpu: int) -> tuple[int, Any]:
        stream = self.cupy.cuda.get_current_stream(gpu)
        return stream.ptr, stream

    def hold(self, arrays: list[Any], stream: Any) -> None:
        # CuPy's pool gives a freed array straight back to the stream that allocated it.
        with self.cupy.cuda.Device(arrays[0].device.id):
            finished = stream.record()
        with self.lock:
            while self.in_use and self.in_use[0][0].done:
                self.in_use.popleft()
            self.in_use.append((finished, arrays))

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        with self.cupy.cuda.Device(like.device.id):
            return self.cupy.empty(shape, dtype)


@functools.cache
def _instance(framework: type[Framework], *module: Any) -> Framework:
    return framework(*module)


@functools.cache
def framework_of(kind: type) -> Framework | None:
    """None if `kind` is not an array's type. Only a library that is in use is imported already."""
    for name, base, framework in (
        ("numpy", "generic", None),  # Scalars, which have __dlpack__ from NumPy 2.6.
        ("numpy.ma", "MaskedArray", MaskedNumPy),
        ("numpy", "ndarray", NumPy),
        ("torch", "Tensor", PyTorch),
        ("cupy", "ndarray", CuPy),
    ):
        module = sys.modules.get(name)
        # Another thread may still be importing the module.
        if issubclass(kind, getattr(module, base, ())):
            return None if framework is None else _instance(framework, module)
    if hasattr(kind, "__dlpack__") and hasattr(kind, "__array_namespace__"):
        return _instance(Framework)
    return None
