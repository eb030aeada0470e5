"""python -m haliflow.ray, which takes the arguments of `haliflow extract`."""

import sys
import warnings

from ray.exceptions import RayError

from . import extract

warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
try:
    extract(sys.argv[1:])
except (ValueError, OSError, RuntimeError, RayError) as error:
    print(f"haliflow: {error}", file=sys.stderr)
    sys.exit(2 if isinstance(error, ValueError) else 1)
