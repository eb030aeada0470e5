import itertools
import pickle

import haliflow as hf
import numpy as np
import pytest
from support import assert_same, clip, colour_scene, run_command, scene

METHODS = {"tvl1": hf.TvL1, "farneback": hf.Farneback, "brox": hf.Brox}


@pytest.mark.parametrize("method", METHODS)
def test_flow_finds_a_shift(library, method):
    solver = METHODS[method](library.device)
    flow = library.back(solver.compute(library.put(scene()), library.put(scene(2.5, -1))))
    assert (flow.shape, flow.dtype) == ((64, 96, 2), np.float32)
    assert np.abs(flow[12:-12, 12:-12] - [2.5, -1]).mean() < 0.1


@pytest.mark.parametrize(
    ("method", "options", "flags"),
    [
        (
            "tvl1",
            {"lambda_": 0.3, "data_term": "brightness"},
            "--lambda 0.3 --data-term brightness",
        ),
        ("farneback", {"preset": "opencv", "window_size": 9}, "--preset opencv --window-size 9"),
        ("brox", {"preset": "fast", "normalises": False}, "--preset fast --normalises false"),
    ],
)
def test_flow_has_the_bits_of_the_command(tmp_path, method, options, flags):
    first, second = colour_scene(), colour_scene(1, 2)
    hf.write_image(tmp_path / "a.png", first)
    hf.write_image(tmp_path / "b.png", second)
    done = run_command(
        *f"flow a.png b.png -o f.npy --method {method} {flags}".split(), cwd=tmp_path
    )
    assert done.returncode == 0, done.stderr
    assert_same(METHODS[method](**options).compute(first, second), np.load(tmp_path / "f.npy"))


def test_flow_starts_from_the_initial_flow(library):
    solver = hf.TvL1(library.device, levels=1)
    pair = library.put(scene()), library.put(scene(20))
    seed = library.put(np.tile(np.float32([20, 0]), (64, 96, 1)))
    seeded = library.back(solver.compute(*pair, initial_flow=seed))
    assert np.abs(seeded[8:-8, 8:-30] - [20, 0]).mean() < 0.1
    assert np.abs(library.back(solver.compute(*pair)) - [20, 0]).mean() > 5


@pytest.mark.parametrize("count", [2, 3, 37])
def test_batches_and_sequences_equal_their_pairs(library, count):
    solver = hf.Farneback(library.device, threads=5)
    frames = clip(count, width=40, height=24)
    each = [library.put(frame) for frame in frames]
    pairs = np.stack([library.back(solver.compute(a, b)) for a, b in itertools.pairwise(each)])
    batch = solver.compute(library.put(frames[:-1]), library.put(frames[1:]), layout="NHW")
    assert_same(library.back(batch), pairs)
    assert_same(library.back(solver.compute(each[:-1], each[1:])), pairs)
    assert_same(library.back(solver.compute_sequence(library.put(frames))), pairs)
    assert_same(library.back(solver.compute_sequence(each)), pairs)
    assert_same(np.stack([library.back(flow) for flow in solver.follow(iter(each))]), pairs)


def test_following_needs_no_earlier_frame_and_survives_other_calls():
    solver, frames = hf.TvL1(preset="fast"), clip(4)

    def through_one_buffer():
        buffer = np.empty_like(frames[0])
        for frame in frames:
            solver.compute(scene(seed=5), scene(seed=6))
            buffer[:] = frame
            yield buffer

    assert_same(
        np.stack(list(solver.follow(through_one_buffer()))), solver.compute_sequence(frames)
    )
    assert list(solver.follow(frames[:1])) == list(solver.follow([])) == []


def test_stereo_finds_a_disparity_and_its_depth(library):
    matcher = hf.Csbp(library.device, disparities=16)
    left, right = library.put(scene()), library.put(scene(-5))
    disparity, valid = matcher.compute(left, right)
    assert np.median(library.back(disparity)) == pytest.approx(5, abs=0.1)
    assert library.back(valid)[:, 16:].mean() > 240
    depth = hf.depth_from_disparity(disparity, hf.StereoCamera(100, 0.5, disparity_offset=5))
    np.testing.assert_allclose(library.back(depth), 50 / (library.back(disparity) + 5), rtol=1e-6)

    both, _ = matcher.compute([left, left], [right, left])
    assert_same(library.back(both)[0], library.back(disparity))
    assert np.median(library.back(both)[1]) == pytest.approx(0, abs=0.1)


def test_superres_recovers_detail_as_a_sequence_and_frame_by_frame(library):
    sharp = np.stack([scene(0.7 * i, 0.4 * i) for i in range(5)])
    frames = sharp.reshape(5, 32, 2, 48, 2).mean(axis=(2, 4)).round().astype(np.uint8)
    solver = hf.BtvL1(library.device, scale=2, radius=2, flow=hf.Farneback("cpu"))
    results = library.back(solver.compute_sequence(library.put(frames)))
    blocky = frames.repeat(2, axis=1).repeat(2, axis=2)
    assert (
        np.abs(results - sharp.astype(int)).mean() < np.abs(blocky - sharp.astype(int)).mean() / 2
    )

    next(solver.follow(map(library.put, frames[::-1])))  # A clip that is left unfinished.
    followed = [library.back(result) for result in solver.follow(map(library.put, frames))]
    assert_same(np.stack(followed), results)


def test_superres_has_the_bits_of_the_command(tmp_path):
    frames = clip(3, colour_scene, width=32, height=24)
    (tmp_path / "in").mkdir()
    for number, frame in enumerate(frames):
        hf.write_image(tmp_path / "in" / f"{number}.png", frame)
    flags = "superres in -o out --scale 2 --flow-method tvl1 --flow-preset fast"
    done = run_command(*flags.split(), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    solver = hf.BtvL1(scale=2, flow=hf.TvL1(preset="fast"))
    assert_same(solver.compute_sequence(frames), np.stack(list(hf.read_frames(tmp_path / "out"))))


def test_warping_and_consistency(library):
    warper, image = hf.Warper(library.device), colour_scene()
    flow = np.tile(np.float32([3, 0]), (64, 96, 1))
    warped = library.back(warper.warp(library.put(image), library.put(flow)))
    assert_same(warped[:, :-3], image[:, 3:])
    mask = library.back(warper.consistency_mask(library.put(flow), library.put(-flow)))
    assert mask[:, :-3].all() and not mask[:, -2:].any()
    assert not library.back(warper.consistency_mask(library.put(flow), library.put(flow))).any()
    assert library.back(warper.consistency_mask(*[library.put(flow)] * 2, absolute=40)).any()


def test_options_override_the_preset_and_survive_pickling():
    opencv = hf.TvL1("cpu", preset="opencv").options
    assert opencv != hf.TvL1("cpu").options
    solver = hf.TvL1("cpu", preset="opencv", warps=np.int64(2), resampling="centred")
    assert solver.options == opencv | {"warps": 2, "resampling": "centred"}
    for original in solver, hf.Csbp("cpu", cost="absolute-difference"), hf.Warper("cpu"):
        copy = pickle.loads(pickle.dumps(original))
        assert (type(copy), copy.device, copy.options) == (type(original), "cpu", original.options)
    superres = pickle.loads(pickle.dumps(hf.BtvL1("cpu", flow=solver)))
    assert superres.options["flow"].options == solver.options
    assert pickle.loads(pickle.dumps(hf.ArrayOps())).sum(np.ones((2, 3))) == (6,)


def test_a_camera_survives_pickling():
    fields = {"focal_length": 9, "baseline": 2, "principal_y": 4, "disparity_offset": 5}
    for principal_x in 3, None:
        copy = pickle.loads(pickle.dumps(hf.StereoCamera(**fields, principal_x=principal_x)))
        assert {name: getattr(copy, name) for name in fields} == fields
        assert copy.principal_x == principal_x


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"wraps": 3}, TypeError, "wraps, but must be one of tau, lambda_"),
        ({"warps": 2.5}, TypeError, "warps is 2.5, but must be a valid int"),
        ({"warps": 0}, ValueError, "warps is 0"),
        ({"data_term": "x"}, ValueError, "must be texture or brightness"),
        ({"preset": "best"}, ValueError, "must be default, opencv or fast"),
        ({"device": "gpu"}, ValueError, "must be auto, cpu, cuda or cuda:N"),
        ({"device": "cuda:99"}, RuntimeError, "cuda:99|driver"),
    ],
)
def test_bad_options_are_named(options, error, words):
    with pytest.raises(error, match=words):
        hf.TvL1(**options)
