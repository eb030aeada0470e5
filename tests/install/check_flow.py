"""check_flow.py FLOW.flo TRUTH.flo: fails unless the flow is near the truth."""

import math
import sys
from array import array
from pathlib import Path

HEADER_BYTES = 12
MOST_ERROR = 0.2


def main() -> None:
    flow, truth = (Path(name).read_bytes() for name in sys.argv[1:])
    if flow[:HEADER_BYTES] != truth[:HEADER_BYTES] or len(flow) != len(truth):
        sys.exit("the flow's size is not the truth's")
    ours, true = (array("f", data[HEADER_BYTES:]) for data in (flow, truth))
    errors = [
        math.dist(ours[i : i + 2], true[i : i + 2])
        for i in range(0, len(true), 2)
        if abs(true[i]) < 1e9
    ]
    mean = sum(errors) / len(errors)
    print(f"endpoint error {mean:.3f}")
    if not mean < MOST_ERROR:
        sys.exit(f"that is not under {MOST_ERROR}")


if __name__ == "__main__":
    main()
