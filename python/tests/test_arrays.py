"""Layouts, strides, outputs, and what is refused."""

import haliflow as hf
import numpy as np
import pytest
from support import assert_same, clip, colour_scene, scene

GREY, COLOUR = scene(), colour_scene()
FLOW = np.zeros((64, 96, 2), np.float32)


def fast(device="cpu"):
    return hf.Farneback(device, preset="fast")


def test_each_layout_and_channel_order_gives_one_flow(library):
    solver, frames = fast(library.device), clip(2, colour_scene)

    def flow_of(arrange, **stated):
        pair = [library.put(np.ascontiguousarray(arrange(frame))) for frame in frames]
        return library.back(solver.compute(*pair, **stated))

    flow = flow_of(lambda f: f)
    planar = flow.transpose(2, 0, 1)
    assert_same(flow_of(lambda f: f.transpose(2, 0, 1)), planar)
    assert_same(flow_of(lambda f: f.transpose(2, 0, 1), layout="CHW"), planar)
    assert_same(flow_of(lambda f: f[None]), flow[None])
    assert_same(flow_of(lambda f: f.transpose(2, 0, 1)[None]), planar[None])
    assert_same(flow_of(lambda f: np.dstack([f, GREY])), flow)
    assert_same(flow_of(lambda f: f[..., ::-1], channels="bgr"), flow)
    assert not np.array_equal(flow_of(lambda f: f[..., ::-1]), flow)


def test_a_stated_layout_settles_an_ambiguous_shape():
    ops, image = hf.ArrayOps(), np.arange(24, dtype=np.uint8).reshape(3, 4, 2)
    with pytest.raises(ValueError, match=r"\(3, 4, 2\).*ambiguous.*state the layout"):
        ops.sum(image)
    assert ops.sum(image, layout="HWC") == tuple(image.sum(axis=(0, 1)))
    assert ops.sum(image, layout="CHW") == tuple(image.sum(axis=(1, 2)))
    assert ops.sum(image, layout="NHW") == [(total,) for total in image.sum(axis=(1, 2))]


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
@pytest.mark.parametrize(
    "view",
    [
        lambda a: a[::-1, ::-1, ::-1],
        lambda a: a[3:50:2, 1::3],
        lambda a: a[..., 1],
        lambda a: a.transpose(1, 0, 2),
        lambda a: np.broadcast_to(a[..., :1], a.shape),
        lambda a: np.broadcast_to(a[:1], a.shape),
        np.asfortranarray,
        read_only,
    ],
)
def test_any_view_equals_its_copy(view, dtype):
    solver, ops = fast("auto"), hf.ArrayOps()
    first, second = (view(frame) for frame in clip(2, colour_scene).astype(dtype))
    copies = first.copy(order="C"), second.copy(order="C")
    assert_same(solver.compute(first, second), solver.compute(*copies))
    assert_same(ops.max(first, second), np.maximum(first, second))


def test_out_is_filled_in_place_and_nothing_beside_it(mutable_library):
    library = mutable_library
    solver, pair = fast(library.device), [library.put(frame) for frame in clip(2)]
    flow = library.back(solver.compute(*pair))
    whole = library.put(np.full((70, 100, 2), np.nan, np.float32))
    out = whole[2:66, 1:97]
    assert solver.compute(*pair, out=out) is out
    expected = np.pad(flow, ((2, 4), (1, 3), (0, 0)), constant_values=np.nan)
    assert_same(library.back(whole), expected)
    planar = solver.compute(*pair, out=library.put(np.zeros((2, 64, 96), np.float32)))
    assert_same(library.back(planar), flow.transpose(2, 0, 1))


def test_a_result_outlives_its_solver_and_later_calls(library):
    solver, (first, second) = fast(library.device), [library.put(frame) for frame in clip(2)]
    flow = solver.compute(first, second)
    expected = library.back(flow).copy()
    solver.compute(second, first)
    del solver
    assert_same(library.back(flow), expected)


def test_host_arrays_of_any_library_mix(library):
    solver = fast(library.device)
    mixed = solver.compute(library.put(GREY), scene(1))
    assert_same(library.back(mixed), solver.compute(GREY, scene(1)))


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (
            {"first": GREY.astype(float)},
            TypeError,
            "first is float64, but must be uint8, uint16 or",
        ),
        ({"second": GREY > 0}, TypeError, "second is bool"),
        ({"first": "a.png"}, TypeError, "of type str, but must be a NumPy, PyTorch, CuPy or JAX"),
        ({"first": [[1, 2]]}, TypeError, r"first\[0\] is of type list"),
        ({"first": GREY.astype(">u2")}, TypeError, "cannot be shared.*byte order"),
        ({"first": GREY[0]}, ValueError, r"shape \(96,\), but must be HW, HWC or CHW"),
        ({"first": GREY[:0]}, ValueError, "96x0, but must have sides from 1"),
        ({"first": np.broadcast_to(GREY[0, 0], (1, 2**32 + 9))}, ValueError, "must have sides"),
        ({"first": COLOUR[..., :2]}, ValueError, "must have 1, 3 or 4 channels"),
        ({"first": clip(5)}, ValueError, "layout='NHW'"),
        ({"first": COLOUR[None][:0]}, ValueError, "first is empty"),
        ({"first": []}, ValueError, "first is empty"),
        ({"second": GREY[1:]}, ValueError, "96x63 u8 grey, but must have the size of"),
        ({"second": [GREY]}, ValueError, "first array is one image"),
        ({"first": [GREY] * 2, "second": [GREY]}, ValueError, "batch of 1, but must have 2"),
        ({"first": [GREY, COLOUR]}, ValueError, r"first\[1\] is 96x64 u8 rgb, but must be like"),
        ({"layout": "NHW"}, ValueError, "must have the axes NHW"),
        ({"layout": "WH"}, ValueError, "must be HW, HWC, CHW, NHW, NHWC or NCHW"),
        ({"first": COLOUR, "layout": "CHW"}, ValueError, "as the layout is CHW"),
        ({"channels": "yuv"}, ValueError, "must be rgb or bgr"),
        ({"initial_flow": FLOW[..., 0]}, ValueError, "must have 2 channels"),
        ({"out": FLOW[1:]}, ValueError, r"must have the shape \(64, 96, 2\)"),
        ({"out": FLOW.astype(float)}, TypeError, "out is float64, but must be float32"),
        ({"out": read_only(FLOW)}, ValueError, "must be writable"),
        (
            {"out": np.lib.stride_tricks.as_strided(FLOW, strides=(0, 8, 4))},
            ValueError,
            "must have memory for each element",
        ),
    ],
)
def test_a_wrong_argument_is_told_what_was_expected(arguments, error, words):
    with pytest.raises(error, match=words):
        fast().compute(**{"first": GREY, "second": GREY} | arguments)


@pytest.mark.parametrize(
    ("frames", "words"), [(COLOUR, "may be one image"), (GREY, "NHW"), ([GREY], "at least 2")]
)
def test_one_image_is_no_sequence(frames, words):
    with pytest.raises(ValueError, match=words):
        fast().compute_sequence(frames)


@pytest.mark.parametrize("kind", [hf.Farneback, hf.BtvL1])
def test_one_image_is_no_clip_to_follow(library, kind):
    solver = kind(library.device)
    with pytest.raises(ValueError, match="may be one image: state layout='NHW'"):
        solver.follow(library.put(COLOUR))
    narrow = library.put(clip(3, width=4))
    followed = [library.back(result) for result in solver.follow(narrow, layout="NHW")]
    assert_same(np.stack(followed), library.back(solver.compute_sequence(narrow, layout="NHW")))


def test_an_output_may_be_its_input_but_not_overlap_one():
    ops, frames = hf.ArrayOps(), clip(4)
    expected = np.maximum(frames, 100)
    assert_same(ops.max(frames, 100, out=frames, layout="NHW"), expected)
    with pytest.raises(ValueError, match="another image of the batch"):
        ops.add(frames[:-1], 1, out=frames[1:], layout="NHW")
    with pytest.raises(ValueError, match="overlaps"):
        hf.Warper("cpu").warp(frames[0], FLOW, out=frames[0, ::-1])
    assert_same(frames, expected)


def test_a_jax_array_is_never_written():
    jax = pytest.importorskip("jax")
    with pytest.raises(TypeError, match="NumPy, PyTorch or CuPy array, to be written"):
        fast().compute(GREY, GREY, out=jax.numpy.array(FLOW))


def test_a_gradient_is_not_dropped_silently():
    torch = pytest.importorskip("torch")
    with pytest.raises(TypeError, match="detach"):
        hf.ArrayOps().add(torch.ones(8, 8, requires_grad=True), 1)


def test_a_pending_negation_is_not_dropped_silently():
    torch = pytest.importorskip("torch")
    negated = torch.full((8, 8), 1j).conj().imag
    for arguments in {"a": negated}, {"a": torch.ones(8, 8), "out": negated}:
        with pytest.raises(TypeError, match="resolve_neg"):
            hf.ArrayOps().add(b=1, **arguments)


@pytest.mark.parametrize(
    "write",
    [lambda ops, x: ops.add(x, 1, out=x), lambda ops, x: ops.accumulate(x.clone(), x)],
)
def test_autograd_learns_of_a_write(write):
    torch = pytest.importorskip("torch")
    ops, saved = hf.ArrayOps(), torch.ones(8, 8)
    loss = (torch.ones(8, 8, requires_grad=True) * saved).sum()
    ops.sum(saved)
    loss.backward(retain_graph=True)
    write(ops, saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
    with torch.inference_mode():
        assert (write(ops, torch.ones(8, 8)) == 2).all()


def test_a_jax_result_is_not_narrowed_silently():
    jax = pytest.importorskip("jax")
    ops, image = hf.ArrayOps(), jax.numpy.array(GREY)
    with jax.enable_x64(False), pytest.raises(TypeError, match="float64.*jax_enable_x64"):
        ops.convert(image, "float64")
    with jax.enable_x64(True):
        assert_same(np.asarray(ops.convert(image, "float64")), GREY.astype(float))


def test_a_mask_is_not_dropped_silently():
    with pytest.raises(TypeError, match="mask="):
        hf.ArrayOps().add(GREY, np.ma.masked_greater(GREY, 128))


def test_a_numpy_scalar_is_a_number():
    class Exportable(np.float32):
        """As all are from NumPy 2.6."""

        __dlpack__ = __array_namespace__ = None

    ops, image = hf.ArrayOps(), COLOUR.astype(np.float32)
    for number in image.mean(), Exportable(2):
        assert_same(ops.subtract(image, number), image - float(number))
    means = image.mean((0, 1))
    assert_same(ops.subtract(image, tuple(means)), image - means)
