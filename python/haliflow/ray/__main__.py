"""python -m haliflow.ray, which takes the arguments of `haliflow extract`."""

import sys

from . import extract

try:
    extract(sys.argv[1:])
except (ValueError, OSError, RuntimeError) as error:
    print(f"haliflow: {error}", file=sys.stderr)
    sys.exit(2 if isinstance(error, ValueError) else 1)
