"""The benchmark's programs, as a user runs them. HALIFLOW_BUILD names the build folder."""

import copy
import importlib.util
import json
import os
import struct
import subprocess
import sys
import tempfile
import unittest
import xml.etree.ElementTree as ET
from pathlib import Path

BENCH = Path(__file__).resolve().parents[2] / "bench"
BIN = Path(os.environ.get("HALIFLOW_BUILD", BENCH.parent / "build")) / "bin"
sys.path.insert(0, str(BENCH))
nsight, results, series = map(importlib.import_module, ["nsight", "results", "series"])


def timing(milliseconds, noise=0.01):
    return {"ms": milliseconds, "low": milliseconds - noise, "high": milliseconds + noise}


def scored(solver, preset, sample, score, milliseconds, **more):
    """A case of the suite accuracy, and its name."""
    return f"{solver}_{preset}/flow/{sample}", {
        "solver": solver,
        "preset": preset,
        "input": f"flow/{sample}",
        "generated": False,
        "cpp": {"latency": timing(milliseconds), "workspace_bytes": 1000},
        "accuracy": {
            "metric": "endpoint_error",
            "score": score,
            "recorded": {"tvl1": 2 * score, "dis": 3},
        },
        **more,
    }


PEER = {"name": "tvl1", "source": "recorded", "ms": 50, "speedup": 5}
RUN = {
    "format": 1,
    "hardware": {"device": "a $GPU$ <1>", "cpu": "a CPU", "threads": 2},
    "cases": dict(
        [
            scored("tvl1", "opencv", "a", 1, 10, peer=PEER),
            scored("tvl1", "opencv", "b", 4, 1000),
            scored("brox", "fast", "a", 1, 1),
            ("tvl1/a", {"method": "tvl1", "solver": "tvl1", "preset": "opencv", "peer": PEER}),
        ]
    ),
}
FIRST = "tvl1_opencv/flow/a"


class FolderTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="bench test ")))

    def start(self, program, *arguments, status=0):
        """What it prints."""
        command = [sys.executable, BENCH / program] if program.endswith(".py") else [BIN / program]
        done = subprocess.run(
            [*command, *arguments], cwd=self.folder, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertNotIn("Traceback", done.stderr)
        return done.stdout + done.stderr

    def bench(self, flags, status=0):
        return self.start(
            "haliflow-bench",
            "--device=cpu",
            "--no-opencv",
            "--json=run.json",
            *flags.split(),
            status=status,
        )

    def measure(self, flags, status=0):
        usual = f"--json=run.json --device=cpu --no-opencv --repeats=1 {flags}"
        return self.start("run.py", f"--bin={BIN}", *usual.split(), status=status)

    def cases(self):
        return results.load(self.folder / "run.json")["cases"]

    def write(self, name, contents):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(
            contents if isinstance(contents, bytes) else contents.encode()
        )


class Programs(FolderTest):
    def test_a_run_has_every_figure_and_can_be_added_to(self):
        names = " ".join(f"--case={name}_fast/65x63" for name in ["farneback", "csbp", "btvl1"])
        self.measure(f"--sizes=65x63 {names} --parts=cpp-first,command")
        self.measure("--sizes=65x63 --filter=farneback_fast --parts=cpp,kernels --append")
        cases = self.cases()
        self.assertEqual(len(cases), 3)
        for case in cases.values():
            self.assertEqual(case["command"].keys(), {"first_call", "peak_host_bytes"})
            self.assertGreater(case["cpp"]["peak_host_bytes"], 1 << 20)
        case = cases["farneback_fast/65x63"]
        self.assertLessEqual({*results.TIMES, "workspace_bytes"}, case["cpp"].keys())
        # Two images, on levels of 65x63, 33x32 and 17x16.
        for name, count in {"ingest_u8": 2, "farneback_expand": 6}.items():
            launches = [k["launches"] for k in case["kernels"] if k["name"].startswith(name)]
            self.assertEqual(sum(launches), count)
        self.assertIn(" 0 worse", self.start("compare.py", "run.json", "run.json"))
        self.assertIn(
            "cannot join", self.measure("--filter=csbp --parts=cpp --threads=77 --append", 1)
        )

    def write_still_pair(self, folder, names):
        for name in names:
            self.write(f"data/{folder}/{name}.png", b"P5 16 16 255 " + bytes(range(256)))

    def test_samples_are_found_and_scored_beside_the_record(self):
        # Nothing moves, so every error is known.
        self.write_still_pair("flow/still", ["frame10", "frame11"])
        self.write(
            "data/flow/still/flow10.flo", b"PIEH" + struct.pack("<2i512f", 16, 16, *[3, 4] * 256)
        )
        self.write_still_pair("stereo/a wall", ["left", "right"])
        self.write("data/stereo/a wall/disp.png", b"P5 16 16 255 " + bytes([4] * 192 + [12] * 64))
        self.write("data/stereo/a wall/scale.txt", "\ufeffscale=4\r\n")
        self.write("data/flow/.hidden/junk", "")
        self.write("speed.tsv", "case\topencv_ms\trequired_speedup\tgoal_speedup\n")
        self.write("flow.tsv", "\ufeffpair\ttvl1\r\nstill\t0.75\r\n\r\n")
        flags = (
            "--suite=accuracy --data=data --baseline=speed.tsv --filter=farneback_fast,csbp_fast"
        )
        self.assertRegex(self.bench(flags), r"OpenCV tvl1, recorded +0.750")
        flow, stereo = (case["accuracy"] for case in self.cases().values())
        self.assertAlmostEqual(flow["score"], 5, delta=0.05)
        self.assertEqual(flow["recorded"], {"tvl1": 0.75})
        self.assertEqual(stereo["score"], 25)

        self.write("flow.tsv", "pair\ttvl1\nstill\t0,75\n")
        self.assertIn("flow.tsv': line 2", self.bench(flags, 1))
        (self.folder / "data/flow/still/flow10.flo").unlink()
        (self.folder / "flow.tsv").unlink()
        self.assertIn("flow/still is left out", self.bench(flags))
        self.assertEqual(list(self.cases()), ["csbp_fast/stereo/a wall"])

    def test_a_case_that_fails_costs_no_other_its_figures(self):
        flags = "--suite=standard,presets --sizes=64x64 --data=."
        flags += " --case=farneback_fast/RubberWhale --case=farneback_fast/64x64"
        self.assertIn("1 of 2 cases failed", self.measure(f"{flags} --parts=cpp", 1))
        timed = [name for name, case in self.cases().items() if "latency" in case["cpp"]]
        self.assertEqual(timed, ["farneback_fast/64x64"])

    def test_generated_samples_have_their_truth(self):
        self.bench("--suite=accuracy --filter=brox_fast,csbp_fast,btvl1_fast")
        flow, stereo, superres = (case["accuracy"]["score"] for case in self.cases().values())
        self.assertTrue(flow < 0.3 and stereo < 8 and superres > 30, [flow, stereo, superres])

    def test_misuse_is_explained(self):
        for flags, words in {
            "--suite=fixed --sizes=64": "must be like 640x480",
            "--suite=fixed --sizes=0x9": "a size",
            "--filter=nothing": "matches no case",
            "--measure=first-call": "one --case",
        }.items():
            self.assertIn(words, self.bench(flags, 2))
        self.assertIn("no samples", self.bench("--suite=accuracy --data=.", 1))
        self.assertIn("matches no case", self.measure("--filter=nothing --parts=cpp", 1))
        self.assertFalse((self.folder / "run.json").exists())


class Comparison(FolderTest):
    def compare(self, change, status, *flags):
        new = copy.deepcopy(RUN)
        change(new, new["cases"][FIRST])
        self.write("old.json", "\ufeff" + json.dumps(RUN))
        self.write("new.json", json.dumps(new))
        return self.start("compare.py", "old.json", "new.json", *flags, status=status)

    def test_a_time_is_worse_only_beyond_the_tolerance_and_the_noise(self):
        for time, status, words in [
            (timing(10.9), 0, "0 worse"),
            (timing(12), 1, f"worse: {FIRST}: cpp latency ms: 10 to 12"),
            (timing(12, noise=2), 0, "1 within noise"),
            (timing(8), 0, "1 better"),
        ]:
            self.assertIn(
                words, self.compare(lambda _, case, t=time: case["cpp"].update(latency=t), status)
            )

    def test_memory_and_accuracy_count(self):
        self.compare(lambda _, case: case["cpp"].update(workspace_bytes=1030), 1)
        for score, status in (1.02, 1), (None, 1), (0.5, 0):
            self.compare(lambda _, case, s=score: case["accuracy"].update(score=s), status)

    def test_fewer_decibels_are_worse(self):
        for name, score in ("old.json", 30), ("new.json", 29.8):
            self.write(
                name,
                json.dumps(
                    RUN | {"cases": {"a": {"accuracy": {"metric": "psnr", "score": score}}}}
                ),
            )
        self.start("compare.py", "old.json", "new.json", status=1)
        self.start("compare.py", "new.json", "old.json")

    def test_missing_figures_fail_unless_allowed(self):
        self.assertIn("3 missing", self.compare(lambda run, _: run["cases"].pop(FIRST), 1))
        self.compare(lambda run, _: run["cases"].pop(FIRST), 0, "--allow-missing")
        self.compare(lambda _, case: case.update(generated=True), 1)
        self.compare(lambda run, _: run["cases"].clear(), 2, "--allow-missing")

    def test_other_hardware_compares_only_accuracy(self):
        def move(run, case):
            run["hardware"]["device"] = "another"
            case["cpp"]["latency"] = timing(99)

        self.assertIn("from another", self.compare(move, 2))
        self.compare(move, 0, "--accuracy-only")

    def test_other_files_are_refused(self):
        self.assertIn("format 2", self.compare(lambda run, _: run.update(format=2), 2))
        self.compare(lambda _, case: case["cpp"].update(latency="fast"), 2)
        self.write("new.json", "{")
        self.start("compare.py", "old.json", "new.json", status=2)
        self.start("compare.py", "old.json", "none.json", status=2)


class Nsight(FolderTest):
    def join(self, entries):
        lines = ["==PROF== Connected", '"ID","Kernel Name","Metric Name","Metric Value"']
        for number, values in enumerate([("1,000", 10, 80), ("2,000", 50, 40), ("500", 1, 2)]):
            for metric, value in zip([nsight.TIME, *nsight.SHARES.values()], values):
                lines.append(f'"{number}","{entries[number]}","{metric}","{value}"')
        self.write("log.csv", "\n".join(lines))
        groups = [("iterate", "f", 2), ("iterate", "g", 3), ("export", "f", 1)]
        kernels = [dict(zip(["name", "entry", "launches"], group)) for group in groups]
        cases = [{"kernels": kernels[:2]}, {"kernels": kernels[2:]}]
        nsight.add_metrics(cases, self.folder / "log.csv")
        return [case["kernels"] for case in cases]

    def test_launches_are_summed_under_our_names_with_shares_weighted_by_time(self):
        [iterate], [export] = self.join("fgf")
        self.assertEqual(
            [iterate["name"], iterate["launches"], export["name"]], ["iterate", 5, "export"]
        )
        for name, value in {"ms": 0.008, "memory_share": 0.4, "arithmetic_share": 0.5}.items():
            self.assertAlmostEqual(iterate[name], value)

    def test_other_launches_than_were_picked_are_refused(self):
        self.assertRaises(results.Failure, self.join, "ffg")


class Series(unittest.TestCase):
    def test_means_are_over_the_same_samples(self):
        points, samples, timed = series.tradeoffs(RUN, "endpoint_error")
        self.assertEqual((samples, timed), (["a", "b"], ["a"]))
        self.assertEqual(
            [
                (p.label, round(p.score, 6), p.milliseconds and round(p.milliseconds, 6))
                for p in points
            ],
            [("opencv", 2, 10), ("tvl1 (recorded)", 4, 50), ("dis (recorded)", 3, None)],
        )


@unittest.skipUnless(importlib.util.find_spec("haliflow"), "the Python package is not installed")
class FromPython(FolderTest):
    def test_every_call_has_a_twin_with_the_same_bits(self):
        kinds = "_u8/,_f32c2/,split,merge,_fast/"
        self.measure(
            f"--suite=presets,arrays --sizes=65x63_unaligned --filter={kinds} --parts=python"
        )
        lacking = [name for name, case in self.cases().items() if "python" not in case]
        self.assertEqual([name.partition("_")[0] for name in lacking], ["changed", "changed"])
        self.measure("--sizes=64x64 --filter=csbp_fast --parts=python-first")
        self.assertIn("first_call", self.cases()["csbp_fast/64x64"]["python"])


@unittest.skipUnless(importlib.util.find_spec("matplotlib"), "matplotlib is not installed")
class Plots(FolderTest):
    def test_each_is_an_svg_that_names_its_hardware_and_says_what_was_recorded(self):
        self.write("run.json", json.dumps(RUN))
        self.start("plot.py", "run.json", "plots")
        paths = sorted((self.folder / "plots").iterdir())
        self.assertEqual([path.name for path in paths], ["accuracy_flow.svg", "speedup.svg"])
        for path in paths:
            self.assertTrue(ET.parse(path).getroot().tag.endswith("svg"))
            self.assertRegex(path.read_text(), r"(?s)(?=.*recorded)(?=.*a \$GPU\$)")


if __name__ == "__main__":
    unittest.main()
