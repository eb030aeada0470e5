"""The manual's Python examples, and its tables of presets."""

import re
import runpy
from pathlib import Path

import haliflow as hf
import pytest
from support import clip, colour_scene

PAGES = runpy.run_path(Path(__file__).parents[2] / "tests/docs/pages.py")["PAGES"]
WITH_PYTHON = [page for page in PAGES if page.blocks("python")]


@pytest.mark.parametrize("page", WITH_PYTHON, ids=lambda page: page.name)
def test_a_page_runs_as_one_script(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, shift in {"first": 0, "second": 1, "left": 0, "right": -3}.items():
        hf.write_image(f"{name}.png", colour_scene(shift))
    Path("clip").mkdir()
    for number, frame in enumerate(clip(4, colour_scene)):
        hf.write_image(f"clip/{number}.png", frame)

    variables = {}
    for block in page.blocks("python"):
        code = compile("\n" * (block.line - 1) + block.code, block.path, "exec")
        # Only test_ray.py starts Ray, in namespaces of its own.
        if "haliflow.ray" not in block.code:
            exec(code, variables)  # noqa: S102
    assert variables["flow"][..., 0].mean() == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("method", ["TvL1", "Farneback", "Brox", "Csbp", "BtvL1"])
def test_a_table_gives_the_values_of_each_preset(method):
    heading = f"| field of `{method}Options` | `default` | `fast` | `opencv` |"
    (text,) = [page.text for page in PAGES if heading in page.text]
    rows = [row.split(" | ") for row in text.split(heading)[1].split("\n\n")[0].splitlines()[2:]]
    for column, preset in enumerate(["default", "fast", "opencv"], 1):
        listed = {
            field: value.strip("`").replace("_", "-")
            for row in rows
            for field, value in zip(re.findall(r"\w+", row[0]), row[column].split(", "))
            if field != "flow"
        }
        options = getattr(hf, method)("cpu", preset=preset).options
        actual = {
            field.rstrip("_"): f"{value:g}" if isinstance(value, float) else str(value).lower()
            for field, value in options.items()
            if field != "flow"
        }
        assert {"full_scale": "0"} | listed == actual
