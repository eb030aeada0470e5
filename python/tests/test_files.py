import os

import haliflow as hf
import numpy as np
import pytest
from support import assert_same, clip, colour_scene, scene

FLOW = np.dstack([scene(), scene(seed=1)]).astype(np.float32) / 8 - 16
DISPARITY = scene().astype(np.float32) / 4 + 1


def test_what_is_written_is_read_back(library, tmp_path):
    image = colour_scene()
    planar_bgr = library.put(image[..., ::-1].transpose(2, 0, 1))
    hf.write_image(tmp_path / "image.png", planar_bgr, channels="bgr")
    assert_same(hf.read_image(str(tmp_path / "image.png")), image)
    for name in "flow.flo", "flow.png", "flow.npy":
        hf.write_flow(tmp_path / name, library.put(FLOW))
        assert_same(hf.read_flow(tmp_path / name), FLOW)
    hf.write_disparity(tmp_path / "disparity.png", library.put(DISPARITY))
    assert_same(hf.read_disparity(tmp_path / "disparity.png"), DISPARITY)
    assert_same(hf.read_disparity(tmp_path / "disparity.png", 128), 2 * DISPARITY)
    hf.write_depth(tmp_path / "depth.npy", library.put(DISPARITY))
    assert_same(np.load(tmp_path / "depth.npy"), DISPARITY)


def test_a_point_cloud_has_the_valid_pixels(library, tmp_path):
    valid = scene(seed=3) > 128
    disparity, left, mask = map(library.put, (DISPARITY, colour_scene(), valid))
    hf.write_point_cloud(tmp_path / "a.ply", disparity, hf.StereoCamera(100, 1), left, valid=mask)
    assert f"element vertex {valid.sum()}\n".encode() in (tmp_path / "a.ply").read_bytes()


def test_pictures_and_errors(library):
    right = np.tile(np.float32([2, 0]), (8, 8, 1))
    assert_same(
        library.back(hf.flow_picture(library.put(right))), np.tile(np.uint8([255, 0, 0]), (8, 8, 1))
    )
    pale = library.back(hf.flow_picture(library.put(right.transpose(2, 0, 1)), 4))
    assert list(pale[:, 0, 0]) == [255, 127, 127]
    picture = library.back(hf.disparity_picture(library.put(DISPARITY))).reshape(-1, 3)
    assert picture[DISPARITY.argmax()].argmax() == 0 and picture[DISPARITY.argmin()].argmax() == 2

    moved = library.put(FLOW + np.float32([3, 4]))
    assert hf.endpoint_error(moved, library.put(FLOW)) == pytest.approx((5, 64 * 96))
    wrong = DISPARITY.copy()
    wrong[:16] += 3
    assert hf.bad_pixels(library.put(wrong), library.put(DISPARITY)) == (25, 64 * 96)
    assert hf.bad_pixels([wrong], [DISPARITY], threshold=4) == [(0, 64 * 96)]


def test_frames_come_in_order_until_one_is_damaged(tmp_path):
    frames = clip(3)
    for number, frame in enumerate(frames):
        hf.write_image(tmp_path / f"{number}.png", frame)
    hf.write_image(tmp_path / "cover.png", frames[0])
    (tmp_path / "3.png").write_text("no image")
    with pytest.warns(UserWarning, match="cover.png"):
        reader = hf.read_frames(tmp_path)
    assert_same(np.stack([next(reader) for _ in frames]), frames)
    with pytest.raises(OSError, match="3.png"):
        next(reader)
    assert list(reader) == []


def test_file_errors_name_the_file(tmp_path):
    name = os.fsdecode(b"not utf-8 \xff.png")
    with pytest.raises(OSError) as raised:
        hf.read_image(tmp_path / name)
    assert name in str(raised.value)
    with pytest.raises(OSError, match="missing"):
        hf.write_flow(tmp_path / "missing" / "flow.flo", FLOW)
    with pytest.raises(ValueError, match="must be one image"):
        hf.write_flow(tmp_path / "flow.flo", FLOW[None])
