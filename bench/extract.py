#!/usr/bin/env python3
"""Times whole runs of `haliflow extract` on a GPU, and measures their memory. Needs Pillow."""

import argparse
import io
import tempfile
from collections.abc import Sequence
from pathlib import Path

import processes
import results
from PIL import Image, ImageOps

Size = tuple[int, int]

USUAL = (340, 256)
VARIED = [(290 + i, 206 + i * 37 % 100) for i in range(100)]
# Each clip's size, and the pairs in a clip.
DATA = {
    "10x100": ([USUAL] * 10, 100),
    "100x100": ([USUAL] * 100, 100),
    "1x1000": ([USUAL], 1000),
    "1x10000": ([USUAL], 10000),
    "100x100varied": (VARIED, 100),
    "300x20varied": (VARIED * 3, 20),
    "900x20varied": (VARIED * 9, 20),
}


def as_jpeg(image: Image.Image, size: Size) -> bytes:
    """In colour, which takes longer to decode."""
    tinted = ImageOps.colorize(image.convert("L").resize(size), "black", "white", "#907860")
    tinted.save(file := io.BytesIO(), "JPEG", quality=95)
    return file.getvalue()


def write_clips(folder: Path, pair: Sequence[Image.Image], sizes: list[Size], pairs: int) -> Path:
    """Each clip goes back and forth between the two frames. Returns their list."""
    clips = [folder / f"clip{number}" for number in range(len(sizes))]
    frames = {size: [as_jpeg(image, size) for image in pair] for size in set(sizes)}
    for clip, size in zip(clips, sizes):
        clip.mkdir(parents=True)
        for index in range(pairs + 1):
            (clip / f"{index}.jpg").write_bytes(frames[size][index % 2])
    (folder / "list.txt").write_text("\n".join(map(str, clips)))
    return folder / "list.txt"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the haliflow command")
    parser.add_argument("pair", type=Path, help="a folder with frame10.png and frame11.png")
    parser.add_argument("cases", nargs="*", help=f"'DATA FLAG...', with DATA from {list(DATA)}")
    arguments = parser.parse_args()
    cases = arguments.cases or [f"{data} -a={name}" for name in ("tvl1", "farn") for data in DATA]
    pair = [Image.open(arguments.pair / f"frame{number}.png") for number in (10, 11)]

    with tempfile.TemporaryDirectory() as scratch:
        lists = {
            data: write_clips(Path(scratch, data), pair, *DATA[data])
            for data in {case.split()[0] for case in cases}
        }
        print("case\tseconds\tpairs/s\thost MiB\tGPU MiB")
        for number, case in enumerate(cases):
            data, *flags = case.split()
            usage = processes.run(
                [arguments.program, "extract", lists[data], f"-o={scratch}/out{number}"]
                + ["-s=1", "-b=20", "--device=cuda:0", *flags],
                watch_gpus_every=0.1,
            )
            seconds = usage.milliseconds / 1000
            host, gpu = usage.host_bytes >> 20, usage.gpu_bytes >> 20
            sizes, pairs = DATA[data]
            rate = len(sizes) * pairs / seconds
            print(f"{case}\t{seconds:.2f}\t{rate:.0f}\t{host}\t{gpu}", flush=True)


if __name__ == "__main__":
    results.run_program(main)
