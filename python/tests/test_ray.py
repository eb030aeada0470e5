"""Ray is only ever started in namespaces of its own, which reach nothing and end its processes."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import haliflow as hf
import pytest
from support import HAS_GPU, clip, run_command

ISOLATED = ["unshare", "--map-root-user", "--net", "--uts", "--pid", "--mount-proc", "--kill-child"]
FLAGS = ["-s=1", "--cf", "--stats", "-b=20"]


def run_isolated(arguments, folder):
    if importlib.util.find_spec("ray") is None:
        pytest.skip("Ray is not installed")
    if not shutil.which("ip") or subprocess.run([*ISOLATED, "true"], check=False).returncode != 0:
        pytest.skip("no network namespace can be made here")
    # Ray's sockets need a short path.
    with tempfile.TemporaryDirectory(dir="/tmp") as ray_folder:
        return subprocess.run(
            [*ISOLATED, sys.executable, *arguments],
            cwd=folder,
            env=os.environ
            | {"HOME": ray_folder, "RAY_TMPDIR": ray_folder, "RAY_USAGE_STATS_ENABLED": "0"},
            capture_output=True,
            text=True,
            timeout=900,
            check=False,
        )


def contents(root):
    return {str(f.relative_to(root)): f.read_bytes() for f in root.rglob("*") if f.is_file()}


def test_two_nodes_and_a_killed_worker_leave_the_bytes_of_one_process(tmp_path):
    names = [f"clips/class{number % 2}/clip{number}" for number in range(8)]
    for number, name in enumerate(names):
        (tmp_path / name).mkdir(parents=True)
        for index, frame in enumerate(clip(16, width=200 + number, height=150)):
            hf.write_image(tmp_path / name / f"{index}.png", frame)
    (tmp_path / "good.txt").write_text("\n".join(names))
    (tmp_path / "list.txt").write_text("\n".join([*names, "clips/class0/missing"]))
    alone = run_command("extract", "list.txt", "-o=alone", "--device=cpu", *FLAGS, cwd=tmp_path)
    assert "8 done, 0 skipped, 1 failed" in alone.stdout, alone.stderr

    spread = run_isolated([Path(__file__).with_name("ray_cluster.py"), *FLAGS], tmp_path)
    assert spread.returncode == 0, spread.stderr
    facts = json.loads((tmp_path / "facts.json").read_text())
    assert facts["nodes"] == 2
    assert [victim["was_marked"] for victim in facts["killed"]] == [False]
    assert facts["writers"] >= 2
    assert facts["failure"].startswith("OSError") and "missing" in facts["failure"]
    assert "8 done, 0 skipped, 1 failed; 120 pairs" in spread.stdout
    assert facts["resumed"] is None and "0 done, 8 skipped, 0 failed" in spread.stdout
    assert "has no GPU" in facts["without_gpu"]
    # A node that claims a GPU gets the worker, which does not settle for the CPU.
    assert facts["with_gpu"] is None if HAS_GPU else "driver" in facts["with_gpu"]
    assert contents(tmp_path / "spread") == contents(tmp_path / "alone")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [("--help", 0, "--classFolder"), ("a.mp4 --device=cuda:1", 2, "must be auto, cpu or cuda")],
)
def test_the_module_is_a_command(tmp_path, arguments, status, words):
    done = run_isolated(["-m", "haliflow.ray", *arguments.split()], tmp_path)
    assert done.returncode == status
    assert words in done.stdout + done.stderr
