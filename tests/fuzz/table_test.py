"""Seeded properties of the two readers of tuning tables: the tuner's and the build's."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from random import Random

from tables import make_sample, try_to_read

SCHEDULES = Path(__file__).resolve().parents[2] / "schedules"
WORDS = [b"", b"-", b"0", b".0", b"e1", b"9" * 20, b'"', b",", b";", b"[", b"}", b"\0", b"\xff"]
WORDS += [b"\\n", b"\\u0000", b"//", b"true", b"null", b'"7"', b'"run": 3,', b'"fold": {},']
PRINT_ROWS = """
cmake_minimum_required(VERSION 4.4)
include(${CMAKE_CURRENT_LIST_DIR}/tuning.cmake)
get_property(rows GLOBAL PROPERTY haliflow_table_rows_cpu)
foreach(row IN LISTS rows)
  haliflow_schedule_values(cpu ${row} tuning fixed)
  message("${row}=${tuning}")
endforeach()
"""


def damaged(seed):
    random = Random(seed)
    data = make_sample(random)[0]
    start = random.randrange(len(data) + 1)
    return data[:start] + random.choice(WORDS) + data[start + random.choice([0, 0, 1, 2, 1000]) :]


class TableTest(unittest.TestCase):
    def setUp(self):
        self.place = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copy(SCHEDULES / "tuning.cmake", self.place)
        (self.place / "fixed.cmake").touch()
        (self.place / "print.cmake").write_text(PRINT_ROWS)
        (self.place / "tables").mkdir()
        (self.place / "tables/cuda.json").write_bytes(make_sample(Random(0))[0])

    def read_as_the_build_does(self, data):
        (self.place / "tables/cpu.json").write_bytes(data)
        command = [os.environ["HALIFLOW_CMAKE"], "-P", self.place / "print.cmake"]
        done = subprocess.run(command, capture_output=True, errors="replace", check=False)
        if done.returncode != 0:
            self.assertRegex(done.stderr, r"cpu.json\s+(is\s+damaged|has\s+version)")
            return None
        rows = (line.split("=") for line in done.stderr.splitlines())
        return {
            row: {pair.split(":")[0]: int(pair.split(":")[1]) for pair in text.split(",") if pair}
            for row, text in rows
        }

    def test_both_read_every_variant(self):
        for seed in range(60):
            data, rows = make_sample(Random(seed))
            self.assertEqual(try_to_read(data, self.place), rows, data)
            self.assertEqual(self.read_as_the_build_does(data), rows, data)

    def test_the_tuner_gives_rows_or_one_line_for_any_damage(self):
        refused = {try_to_read(damaged(seed), self.place) is None for seed in range(5000)}
        self.assertEqual(refused, {False, True})
        self.assertIsNone(try_to_read(b"[" * 100000, self.place))

    def test_the_build_gives_the_same_rows_or_names_the_table(self):
        for data in map(damaged, range(400)):
            if (rows := self.read_as_the_build_does(data)) is not None:
                with self.subTest(data):
                    self.assertEqual(rows, try_to_read(data, self.place))


if __name__ == "__main__":
    unittest.main()
