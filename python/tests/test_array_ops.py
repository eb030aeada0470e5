import haliflow as hf
import numpy as np
import pytest
from support import assert_same, clip, colour_scene, scene

A, B = colour_scene(), colour_scene(5)
WIDE_A, WIDE_B = A.astype(np.int32), B.astype(np.int32)
MASK = scene(seed=9) > 128
ops = hf.ArrayOps()


def saturated(values):
    return np.clip(values, 0, 255).astype(np.uint8)


def marked(holds):
    return holds.astype(np.uint8) * 255


def around(image, mode):
    padded = np.pad(image.astype(np.float32), ((1, 1), (1, 1), (0, 0)), mode)
    return np.lib.stride_tricks.sliding_window_view(padded, (3, 3), axis=(0, 1))


IMAGES = {
    "add": (lambda a, b: ops.add(a, b), saturated(WIDE_A + B)),
    "add wide": (lambda a, b: ops.add(a, b, dtype=np.int32), WIDE_A + B),
    "add channels": (lambda a, b: ops.add(a, (1, 2, 3)), saturated(WIDE_A + [1, 2, 3])),
    "subtract": (lambda a, b: ops.subtract(a, b), saturated(WIDE_A - B)),
    "subtract from": (lambda a, b: ops.subtract(np.float32(255), b), 255 - B),
    "multiply": (lambda a, b: ops.multiply(a, 2), saturated(WIDE_A * 2)),
    "absdiff": (lambda a, b: ops.absdiff(a, b), saturated(abs(WIDE_A - B))),
    "min": (lambda a, b: ops.min(a, b), np.minimum(A, B)),
    "max": (lambda a, b: ops.max(a, b), np.maximum(A, B)),
    "convert": (lambda a, b: ops.convert(a, "int16", scale=2, offset=-9), np.int16(WIDE_A * 2 - 9)),
    "in_range": (lambda a, b: ops.in_range(a, 90, b), marked(((A >= 90) & (A <= B)).all(axis=2))),
    "row": (lambda a, b: ops.reduce_to_row(a, "sum", dtype="int32"), A.sum(0, np.int32)[None]),
    "column max": (lambda a, b: ops.reduce_to_column(a, "max"), A.max(axis=1, keepdims=True)),
    "column min": (lambda a, b: ops.reduce_to_column(a, "min"), A.min(axis=1, keepdims=True)),
    "merge": (lambda a, b: ops.merge(ops.split(a)[::-1]), A[..., ::-1]),
    "laplacian": (
        lambda a, b: ops.laplacian(a, scale=2, offset=1),
        2 * (around(A, "reflect") * np.float32([[0, 1, 0], [1, -4, 1], [0, 1, 0]])).sum((3, 4)) + 1,
    ),
}


@pytest.mark.parametrize("name", IMAGES)
def test_images_equal_numpys(library, name):
    operation, expected = IMAGES[name]
    assert_same(library.back(operation(library.put(A), library.put(B))), expected)


def test_comparisons():
    relations = {"==": A == B, "!=": A != B, "<": A < B, "<=": A <= B, ">": A > B, ">=": A >= B}
    for sign, holds in relations.items():
        assert_same(ops.compare(A, sign, B), marked(holds))


def test_filters_and_mixing(library):
    a, b = library.put(A), library.put(B)

    def assert_near(found, expected):
        np.testing.assert_allclose(library.back(found), expected, atol=0.01)

    assert_near(ops.box_filter(a, 3, dtype="float32"), around(A, "edge").mean((3, 4)))
    taps = np.exp(-np.float32([1, 0, 1]) / 2 / 0.8**2)
    blurred = (around(A, "edge") * np.outer(taps, taps)).sum((3, 4)) / taps.sum() ** 2
    assert_near(ops.gaussian_blur(a, 0.8, 3, dtype="float32"), blurred)
    halved = A.reshape(32, 2, 96, 3).mean(axis=1)
    assert_near(ops.resize(a, width=96, height=32, dtype="float32"), halved)
    assert_near(ops.reduce_to_row(a, "mean", dtype="float32"), A.mean(axis=0, keepdims=True))
    one, three = (library.put(np.full((64, 96), weight, np.float32)) for weight in (1, 3))
    assert (
        np.abs(library.back(ops.blend(a, b, one, three)) - (WIDE_A + 3 * WIDE_B) / 4).max() <= 0.5
    )
    p, q = (np.ascontiguousarray(image[..., :2], np.float32) for image in (A, B))
    product = ops.multiply_spectra(library.put(p), library.put(q), conjugates_second=True, scale=2)
    assert_near(product, (2 * p.view(np.complex64) * q.view(np.complex64).conj()).view(np.float32))


def test_numbers(library):
    signed = WIDE_A - 128
    a, b, mask = library.put(signed), library.put(WIDE_B), library.put(MASK)
    assert ops.sum(a) == tuple(signed.sum(axis=(0, 1)))
    assert ops.absolute_sum(a, mask=mask) == tuple(abs(signed[MASK]).sum(axis=0))
    assert ops.squared_sum(a) == tuple((signed**2).sum(axis=(0, 1)))
    assert ops.norm(a) == pytest.approx(np.linalg.norm(signed))
    assert ops.norm(a, "l1") == abs(signed).sum()
    assert ops.distance(a, b, "infinity") == abs(signed - WIDE_B).max()
    assert ops.count_non_zeros(a, mask=mask) == np.count_nonzero(signed[MASK])
    grey = scene()
    places = [divmod(int(place), 96)[::-1] for place in (grey.argmin(), grey.argmax())]
    assert ops.extremes(library.put(grey)) == (grey.min(), grey.max(), *places[0], *places[1])


@pytest.mark.parametrize(
    "name",
    ["sum", "absolute_sum", "squared_sum", "norm", "distance", "count_non_zeros", "extremes"],
)
def test_numbers_of_a_batch_are_listed_or_left_in_out(mutable_library, name):
    library, frames = mutable_library, clip(3).astype(np.int16) - 128
    operands = [frames, frames[::-1]] if name == "distance" else [frames]
    operation = getattr(ops, name)
    each = [operation(*(library.put(operand[i]) for operand in operands)) for i in range(3)]
    assert operation(*map(library.put, operands), layout="NHW") == each
    expected = np.float64(each).reshape(3, -1)
    out = library.put(np.zeros_like(expected))
    assert_same(
        library.back(operation(*map(library.put, operands), out=out, layout="NHW")), expected
    )


def test_masks_and_totals_keep_the_other_pixels(mutable_library):
    library = mutable_library
    a, b, mask = library.put(A), library.put(B), library.put(MASK)
    total = library.put(np.zeros(A.shape, np.float32))
    assert ops.accumulate(a, total) is total
    ops.accumulate_square(b, total, mask=mask)
    ops.accumulate_product(a, b, total)
    ops.accumulate_weighted(b, 0.25, total)
    expected = 0.75 * (A + WIDE_B**2 * MASK[..., None] + WIDE_A * B) + 0.25 * B
    assert_same(library.back(total), np.float32(expected))
    ops.absdiff(a, b, out=a, mask=mask)
    assert_same(library.back(a), np.where(MASK[..., None], saturated(abs(WIDE_A - B)), A))


@pytest.mark.parametrize(
    ("operation", "error", "words"),
    [
        (lambda: ops.add(1, 2), TypeError, "one must be an array"),
        (lambda: ops.add(A, "x"), TypeError, "must be an array, a number, or up to 4 numbers"),
        (lambda: ops.add(A, (1, 2)), ValueError, "must be 1, or 3"),
        (lambda: ops.add(A, WIDE_B), ValueError, "must be 96x64 u8"),
        (lambda: ops.add(A, 1, mask=MASK), ValueError, "a mask needs one"),
        (lambda: ops.add(A, 1, dtype="int64"), TypeError, "int64, but must be uint8, uint16"),
        (lambda: ops.add(A, 1, dtype="int16", out=B.copy()), TypeError, "must be int16"),
        (lambda: ops.sum(A.astype(np.float16)), TypeError, "image is float16"),
        (lambda: ops.sum(A, out=np.zeros(2)), ValueError, r"must have the shape \(3,\)"),
        (lambda: ops.compare(A, "=", B), ValueError, "must be one of == != < <= > >="),
        (lambda: ops.resize(A, width=-1, height=5), ValueError, "must have sides from 1"),
        (lambda: ops.merge([scene()] * 5), ValueError, "from 1 to 4"),
        (lambda: ops.split(A, out=[scene()]), ValueError, "must be 3"),
    ],
)
def test_misuse_is_explained(operation, error, words):
    with pytest.raises(error, match=words):
        operation()
