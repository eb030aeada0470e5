"""Valid tuning tables, and what must hold for any. The fuzzer and the seeded tests share them."""

import json
from pathlib import Path
from random import Random

from tuner import TunerError
from tuner.folder import Values
from tuner.table import Table

Rows = dict[str, Values]


def make_sample(random: Random) -> tuple[bytes, Rows]:
    rows = {
        kernel: {
            name: random.choice([0, 1, 48, 65536])
            for name in random.sample(["run", "tile_width", "threads"], random.randint(0, 3))
        }
        for kernel in random.sample(["relax", "iterate_13", "fold"], random.randint(0, 3))
    }
    hardware = random.choice(["", "x86-64", 'Größe; [a "b" \\ ${c}', "// /* ,}"])
    members = [("version", 1), ("hardware", hardware), ("kernels", rows)]
    random.shuffle(members)
    text = json.dumps(
        dict(members), indent=random.choice([None, 2, "\t"]), ensure_ascii=random.random() < 0.5
    )
    text = text.replace("\n", random.choice(["\n", "\r\n"]))
    return text.encode(random.choice(["utf-8", "utf-8-sig"])), rows


def try_to_read(data: bytes, folder: Path) -> Rows | None:
    """The rows, or None if they are refused in one line. Any exception is a fault."""
    path = folder / "cpu.json"
    path.write_bytes(data)
    try:
        table = Table(folder, "cpu")
    except TunerError as refusal:
        assert str(refusal).startswith(str(path)) and str(refusal).isprintable()
        return None
    finally:
        path.unlink()
    for values in table.kernels.values():
        assert all(str(value).isdecimal() and value * 1.0 == value for value in values.values())
    table.save()
    copy = Table(folder, "cpu")
    assert (copy.hardware, copy.kernels) == (table.hardware, table.kernels)
    path.unlink()
    return table.kernels
