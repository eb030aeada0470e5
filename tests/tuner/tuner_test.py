"""tools/tune on the CPU, with a kernel that compiles in a moment."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["HALIFLOW_BUILD"])
TOOLS = json.loads((BUILD / "tuner.json").read_text())
KERNEL = "export_flow"


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.returncode, " ".join((done.stdout + done.stderr).split())


class TunerTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.compiled = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        status, text = cls.tune_in(cls.compiled, ROOT / "schedules/tables", "--step", "compile")
        assert status == 0, text

    @staticmethod
    def tune_in(folder, tables, *flags):
        places = ("--build", BUILD, "--folder", folder, "--tables", tables)
        return run(ROOT / "tools/tune", KERNEL, "--device=cpu", "--size=96x64", *places, *flags)

    def setUp(self):
        self.place = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="two words")))
        self.folder = shutil.copytree(self.compiled, self.place / "work")
        self.table = shutil.copytree(ROOT / "schedules/tables", self.place / "tables") / "cpu.json"

    def tune(self, *flags):
        return self.tune_in(self.folder, self.table.parent, *flags)

    def record(self, name):
        return json.loads((self.folder / KERNEL / f"{name}.json").read_text())

    def change_record(self, name, **fields):
        (self.folder / KERNEL / f"{name}.json").write_text(json.dumps(self.record(name) | fields))

    def plant(self, name, body):
        source = self.place / "planted.cpp"
        source.write_text(
            "#include <dlfcn.h>\n#include <unistd.h>\n"
            f'extern "C" int haliflow_candidate(void* host, void* flow, void* result) {{ {body} }}'
        )
        library = self.folder / KERNEL / f"{name}.so"
        subprocess.run([TOOLS["compiler"], "-shared", "-fPIC", source, "-o", library], check=True)

    def read_as_the_build_does(self):
        for name in ("tuning.cmake", "fixed.cmake"):
            shutil.copy(ROOT / "schedules" / name, self.place)
        script = self.place / "read.cmake"
        script.write_text(
            "cmake_minimum_required(VERSION 4.4)\n"
            "include(${CMAKE_CURRENT_LIST_DIR}/tuning.cmake)\n"
            f"haliflow_schedule_values(cpu {KERNEL} tuning fixed)\n"
            'message("row=${tuning}")'
        )
        return run(TOOLS["cmake"], "-P", script)

    def test_one_command_times_the_whole_space_and_a_second_finds_nothing_to_do(self):
        status, text = self.tune()
        self.assertEqual(status, 0, text)
        for pixels in (4096, 8192, 16384, 65536):
            self.assertGreater(self.record(pixels)["ratio"], 0)
        self.assertIn("Mullapudi2016:", text)
        status, text = self.tune()
        self.assertEqual(status, 0, text)
        self.assertNotIn("of the built-in time", text)

    def test_wrong_crashing_and_hanging_candidates_are_rejected_and_the_rest_go_on(self):
        self.plant(4096, "return 0;")
        self.plant(16384, "__builtin_trap();")
        self.plant(65536, "return pause();")
        self.assertEqual(self.tune("--step", "measure", "--patience", "4")[0], 0)
        self.assertIn("its result is wrong", self.record(4096)["fault"])
        self.assertIn("it crashed", self.record(16384)["fault"])
        self.assertIn("did not end", self.record(65536)["fault"])
        self.assertTrue(self.record(8192)["is_confirmed"])

    def test_a_leader_that_is_wrong_only_at_an_odd_size_is_rejected(self):
        for name in (16384, 65536):
            self.change_record(name, fault="it leaves its place among the leaders")
        self.plant(
            4096,
            f"""void* right = dlsym(dlopen("{KERNEL}/8192.so", RTLD_NOW), "haliflow_candidate");
            // In a halide_buffer_t, the axes are at byte 40, and each has its extent second.
            const int height = static_cast<int**>(flow)[5][5];
            return height % 2 ? 0 : ((decltype(&haliflow_candidate))right)(host, flow, result);""",
        )
        self.assertRegex(self.tune("--step", "measure")[1], r"4096: [\d.]+ of the built-in time")
        self.assertIn("its result is wrong", self.record(4096)["fault"])

    def test_other_sizes_and_more_patience_bring_new_trials(self):
        self.change_record(4096, ratio=0.01, is_confirmed=True, sizes=["8x8"], patience=60)
        self.change_record(8192, fault="late", sizes=["96x64"], patience=1)
        self.change_record(16384, fault="late", sizes=["96x64"], patience=60)
        self.change_record(65536, fault="it spills")
        self.assertEqual(self.tune("--step", "measure")[0], 0)
        self.assertGreater(self.record(4096)["ratio"], 0.01)
        faults = [self.record(name)["fault"] for name in (8192, 16384, 65536)]
        self.assertEqual(faults, ["", "late", "it spills"])

    def test_damage_to_the_folder_is_named_and_is_no_candidate_s_fault(self):
        (self.folder / "haliflow-trial").chmod(0o644)
        (self.folder / KERNEL / "8192.so").unlink()
        self.assertIn("8192.so is missing", self.tune("--step", "measure")[1])
        self.assertEqual(self.record(8192)["fault"], "")
        for name in (f"{KERNEL}/4096.json", "plan.json"):
            (self.folder / name).write_text("{")
            self.assertIn(f"{name} is damaged", self.tune("--step", "apply")[1])

    def test_after_another_build_only_the_default_folder_starts_afresh(self):
        (self.folder / "plan.json").write_text('{"device": "cpu", "digest": "of another build"}')
        self.assertIn("from another build", self.tune("--step", "compile")[1])
        (self.place / "tuner.json").write_text(json.dumps(TOOLS | {"cmake": "true"}))
        self.folder.rename(self.place / "tuning-cpu")
        flags = ("--device=cpu", "--step=compile", "--minutes=1e-9", "--build", self.place)
        status, text = run(ROOT / "tools/tune", KERNEL, *flags)
        self.assertEqual(status, 0, text)
        self.assertTrue((self.place / "tuning-cpu.earlier" / KERNEL / "4096.json").exists())
        self.assertFalse((self.place / "tuning-cpu" / KERNEL / "4096.json").exists())

    def test_only_a_confirmed_and_clear_gain_reaches_the_table(self):
        before = self.table.read_text()
        self.change_record(4096, ratio=0.995, is_confirmed=True)
        self.change_record(16384, ratio=0.5)
        self.assertIn("the table stays", self.tune("--step", "apply")[1])
        self.assertEqual(self.table.read_text(), before)

        self.change_record(65536, ratio=0.9, upper_quartile=1.1, is_confirmed=True)
        self.assertIn("the table stays", self.tune("--step", "apply")[1])

        self.change_record(65536, upper_quartile=0.95)
        self.tune("--step", "apply")
        self.assertEqual(
            json.loads(self.table.read_text())["kernels"],
            json.loads(before)["kernels"] | {KERNEL: {"task_pixels": 65536}},
        )
        self.assertEqual(self.read_as_the_build_does(), (0, "row=task_pixels:65536"))

    def test_a_table_as_windows_saves_it_reads_the_same(self):
        rows = {"version": 1, "hardware": "", "kernels": {KERNEL: {"task_pixels": 4096}}}
        self.table.write_text(json.dumps(rows, indent=2), encoding="utf-8-sig", newline="\r\n")
        self.assertEqual(self.read_as_the_build_does(), (0, "row=task_pixels:4096"))
        self.assertEqual(self.tune("--step", "apply")[0], 0)

    def test_a_damaged_table_stops_the_build_with_its_name(self):
        whole = self.table.read_text()
        for text, cause in [
            ("", "is damaged"),
            (whole[: len(whole) // 2], "is damaged"),
            ('{"version": 2}', "has version 2"),
            ('{"version": 1, "kernels": []}', "is damaged"),
            ('{"version": 1, "kernels": {"a": {"b": "wide"}}}', "is damaged: a's b is wide"),
        ]:
            self.table.write_text(text)
            status, message = self.read_as_the_build_does()
            self.assertNotEqual(status, 0)
            self.assertIn(f"cpu.json {cause}", message)

    def test_a_generator_refuses_values_that_its_schedule_does_not_declare(self):
        for row, cause in [
            ({"task_pixels": 3}, "task_pixels is 3, but must be one of 8192"),
            ({"tile": 3}, "has no value called tile"),
        ]:
            rows = {"version": 1, "hardware": "", "kernels": {KERNEL: row}}
            self.table.write_text(json.dumps(rows))
            status, message = self.tune("--step", "compile")
            self.assertEqual(status, 1)
            self.assertIn(cause, message)


if __name__ == "__main__":
    unittest.main()
