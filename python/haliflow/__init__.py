"""Optical flow, stereo, super-resolution and array operations for GPUs and CPUs.

Images are NumPy, PyTorch, CuPy or JAX arrays, and results are of the first one's kind. Work on
PyTorch's and CuPy's GPU arrays is queued on their current stream; all other calls wait for it.

`layout` names the axes of a call's first array: HW, HWC or CHW, with N in front for a batch.
Without it, the channels are on the one end of the shape that is at most 4 long. `channels` is rgb
or bgr.
"""

from ._native import (
    ArrayOps,
    Brox,
    BtvL1,
    Csbp,
    Farneback,
    FlowSolver,
    StereoCamera,
    TvL1,
    Warper,
    __version__,
    bad_pixels,
    depth_from_disparity,
    devices,
    disparity_picture,
    endpoint_error,
    flow_picture,
    read_disparity,
    read_flow,
    read_frames,
    read_image,
    write_depth,
    write_disparity,
    write_flow,
    write_image,
    write_point_cloud,
)

__all__ = [
    "ArrayOps",
    "Brox",
    "BtvL1",
    "Csbp",
    "Farneback",
    "FlowSolver",
    "StereoCamera",
    "TvL1",
    "Warper",
    "__version__",
    "bad_pixels",
    "depth_from_disparity",
    "devices",
    "disparity_picture",
    "endpoint_error",
    "flow_picture",
    "read_disparity",
    "read_flow",
    "read_frames",
    "read_image",
    "write_depth",
    "write_disparity",
    "write_flow",
    "write_image",
    "write_point_cloud",
]
