"""Order and lifetime on a GPU. A slow kernel holds a stream back, so that a wrong order shows."""

import haliflow as hf
import numpy as np
import pytest
from support import assert_same, clip, library_named, needs_gpu

pytestmark = needs_gpu

FRAMES = clip(20)
STALL_CYCLES = 400_000_000


class TorchStreams:
    def __init__(self):
        self.torch = pytest.importorskip("torch")
        self.new, self.using = self.torch.cuda.Stream, self.torch.cuda.stream
        self.zeros_like, self.synchronize = self.torch.zeros_like, self.torch.cuda.synchronize

    def stall(self):
        self.torch.cuda._sleep(STALL_CYCLES)

    def is_busy(self, stream):
        return not stream.query()


class CuPyStreams:
    def __init__(self):
        self.cupy = pytest.importorskip("cupy")
        self.zeros_like = self.cupy.zeros_like
        self.synchronize = self.cupy.cuda.runtime.deviceSynchronize
        self.spin = self.cupy.RawKernel(
            'extern "C" __global__ void spin(long long cycles) {'
            "  for (long long start = clock64(); clock64() - start < cycles;) {} }",
            "spin",
        )

    def new(self):
        return self.cupy.cuda.Stream(non_blocking=True)

    def using(self, stream):
        return stream

    def stall(self):
        self.spin((1,), (1,), (np.int64(STALL_CYCLES),))

    def is_busy(self, stream):
        return not stream.done


@pytest.fixture(params=["torch", "cupy"])
def gpu(request):
    streams = TorchStreams() if request.param == "torch" else CuPyStreams()
    return library_named(f"{request.param}-cuda"), streams


def each_call():
    solver, matcher, ops = hf.Farneback("cuda"), hf.Csbp("cuda", disparities=8), hf.ArrayOps()
    superres = hf.BtvL1("cuda", preset="fast", scale=2)
    return {
        "pair": lambda frames: solver.compute(frames[0], frames[1]),
        "sequence": solver.compute_sequence,
        "stereo": lambda frames: matcher.compute(frames[:3], frames[1:4], layout="NHW")[0],
        "superres": lambda frames: superres.compute_sequence(frames[:3]),
        "add": lambda frames: ops.add(frames[0], frames[1], dtype="int16"),
    }


@pytest.mark.parametrize("name", ["pair", "sequence", "stereo", "superres", "add"])
def test_a_call_keeps_its_place_on_a_side_stream_and_does_not_wait(gpu, name):
    (library, streams), call = gpu, each_call()[name]
    source, side = library.put(FRAMES), streams.new()
    expected = library.back(call(source))
    # The first round loads kernels and grows pools, which may wait. Its results are those of zeros.
    for is_warm in False, True:
        streams.synchronize()
        with streams.using(side):
            frames = streams.zeros_like(source)
            streams.stall()
            frames += source * int(is_warm)
            result = call(frames) + 0
            frames *= 0
            was_queued = streams.is_busy(side)
        side.synchronize()
        found = library.back(result)
        del frames, result
    assert was_queued
    assert_same(found, expected)


def test_work_on_the_host_waits_for_the_side_stream(gpu):
    library, streams = gpu
    flow, side, ops = hf.Farneback("cuda").compute(*FRAMES[:2]), streams.new(), hf.ArrayOps()
    source = library.put(flow)

    def late(call):
        streams.synchronize()
        with streams.using(side):
            copy = streams.zeros_like(source)
            streams.stall()
            copy += source
            return call(copy)

    # The first round loads kernels and grows pools, which may wait.
    for _ in range(2):
        assert_same(library.back(late(hf.flow_picture)), hf.flow_picture(flow))
        assert late(ops.norm) == pytest.approx(np.linalg.norm(flow), rel=1e-5)


def address_of(array):
    return array.__cuda_array_interface__["data"][0]


def test_an_input_that_is_dropped_is_not_reused_while_it_is_read(gpu):
    library, streams = gpu
    solver, source, side = hf.Farneback("cuda"), library.put(FRAMES[:2]), streams.new()
    expected = library.back(solver.compute_sequence(source))
    # The first round loads kernels and grows pools, which may wait.
    for _ in range(2):
        frames = source + 0
        address = address_of(frames)
        streams.synchronize()
        with streams.using(side):
            streams.stall()
            result = solver.compute_sequence(frames)
        del frames
        successors = [streams.zeros_like(source) for _ in range(4)]
        was_queued, was_reused = streams.is_busy(side), address in map(address_of, successors)
        streams.synchronize()
        found = library.back(result)
        del successors, result
    assert was_queued and not was_reused
    assert_same(found, expected)


def test_cupy_arrays_are_let_go_and_may_run_backwards():
    cupy, ops = pytest.importorskip("cupy"), hf.ArrayOps()
    image = cupy.array(FRAMES[0], np.float32)
    assert_same(ops.add(image[::-1, ::-1], 0).get(), np.float32(FRAMES[0, ::-1, ::-1]))
    used = []
    for _ in range(100):
        with cupy.cuda.Stream(non_blocking=True) as stream:
            ops.gaussian_blur(image.copy(), 1)
        stream.synchronize()
        used.append(cupy.get_default_memory_pool().used_bytes())
    assert used[-1] <= used[5]


def test_a_jax_array_that_is_still_being_computed_is_awaited():
    jax, library = pytest.importorskip("jax"), library_named("jax-cuda")
    solver = hf.Farneback("cuda")

    @jax.jit
    def slowly(frames, matrix):
        for _ in range(30):
            matrix = jax.numpy.sin(matrix @ matrix)
        return frames + (matrix.sum() > 1e30).astype(np.uint8)

    matrix = jax.numpy.ones((8192, 8192))
    for frames in FRAMES[:3], FRAMES[3:6]:
        expected = solver.compute_sequence(frames)
        late = slowly(library.put(frames), matrix)
        assert not late.is_ready()
        assert_same(library.back(solver.compute_sequence(late)), expected)


def test_host_batches_equal_those_on_the_gpu(gpu):
    library, solver = gpu[0], hf.TvL1("cuda")
    assert_same(
        solver.compute_sequence(FRAMES), library.back(solver.compute_sequence(library.put(FRAMES)))
    )


def test_a_wrong_device_is_named(gpu):
    frame = gpu[0].put(FRAMES[0])
    with pytest.raises(ValueError, match="first is on cuda:0, but the work runs on cpu"):
        hf.TvL1("cpu").compute(frame, frame)
    with pytest.raises(ValueError, match="on cpu, but the work runs on cuda:0"):
        hf.ArrayOps().add(frame, FRAMES[1])
    with pytest.raises(TypeError, match="on a GPU, but must then be of the first array's library"):
        hf.TvL1("cuda").compute(FRAMES[0], frame)
