"""Follows the README, and then runs the other pages' examples on what that installed and generated."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pages import PAGES, README, ROOT, Block, Page

BUILD = ROOT / "build"
# The build is finished and tested before these tests run.
ALREADY_RUN = re.compile(r"^tools/(build|test)( +#.*)?$", re.MULTILINE)
INCLUDE = re.compile(r"^#include .*$", re.MULTILINE)


def cached(variable: str) -> str:
    """Empty if CMake did not find it."""
    found = re.search(
        rf"^{variable}:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE
    )
    return "" if not found or found[1].endswith("NOTFOUND") else found[1]


def is_generator(block: Block) -> bool:
    return '#include "generators/' in block.code


def joined(blocks: list[Block]) -> str:
    """Compilers then name the page and its line in their errors."""
    return "".join(f'#line {block.line} "{block.path}"\n{block.code}' for block in blocks)


def as_program(code: str) -> str:
    if "int main(" in code:
        return code
    return "\n".join([*INCLUDE.findall(code), "int main() {", INCLUDE.sub("", code), "}"])


class Examples(unittest.TestCase):
    home: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        for block in README.blocks("sh"):
            cls.shell(ALREADY_RUN.sub("", block.code), ROOT)

    @classmethod
    def shell(cls, script: str, folder: Path, given: str = "") -> None:
        prefix = cls.home / ".local"
        libraries = prefix / cached("CMAKE_INSTALL_LIBDIR")
        environment = os.environ | {
            "HOME": str(cls.home),
            "PATH": f"{prefix}/bin:{prefix}/libexec/haliflow:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": f"{libraries}/pkgconfig",
            "LD_LIBRARY_PATH": f"{libraries}:{os.environ.get('LD_LIBRARY_PATH', '')}".rstrip(":"),
        }
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script],
            cwd=folder,
            env=environment,
            input=given,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode != 0:
            raise AssertionError(f"status {done.returncode}:\n{script}\n{done.stdout}{done.stderr}")

    def inputs(self) -> Path:
        """A folder with only the generated scene, so that no page needs another's results."""
        folder = Path(tempfile.mkdtemp(dir=self.home))
        shutil.copytree(BUILD / "demo/clip", folder / "clip")
        for name in ["first.png", "second.png", "truth.flo", "left.png", "right.png"]:
            shutil.copy(BUILD / "demo" / name, folder)
        return folder

    def for_each(self, codes: dict[Page, str], run: Callable[[str], None]) -> None:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            runs = {page: pool.submit(run, code) for page, code in codes.items() if code}
        self.assertTrue(runs)
        for page, outcome in runs.items():
            with self.subTest(page=page.name):
                outcome.result()

    def test_commands_run(self) -> None:
        calls = re.compile(r"^(haliflow|denseflow) ", re.MULTILINE)
        scripts = {
            page: "".join(block.code for block in page.blocks("sh") if calls.search(block.code))
            for page in PAGES
            if page is not README
        }
        self.for_each(scripts, lambda script: self.shell(script, self.inputs()))

    def test_cpp_runs(self) -> None:
        def run(code: str) -> None:
            flags = []
            if "opencv.h" in code:
                if not cached("OPENCV_core"):
                    raise unittest.SkipTest("the build did not find OpenCV")
                flags += ["-isystem", "/usr/include/opencv4", cached("OPENCV_core")]
            if "changed_pixels.h" in code:
                fusion = BUILD / "examples/fusion"
                flags += [f"-I{fusion}/changed_pixels_include", f"{fusion}/libchanged_pixels.a"]
            # The public headers must stay within what nvcc takes.
            self.shell(
                f"g++ -std=c++20 -x c++ - -x none {shlex.join(flags)} "
                "$(pkg-config --cflags --libs haliflow)\n./a.out",
                self.inputs(),
                as_program(code),
            )

        programs = {
            page: joined([block for block in page.blocks("cpp") if not is_generator(block)])
            for page in PAGES
        }
        self.for_each(programs, run)

    def test_generators_compile(self) -> None:
        blocks = [block for page in PAGES for block in page.blocks("cpp") if is_generator(block)]
        self.assertTrue(blocks)
        halide = shlex.quote(str(Path(cached("Halide_DIR")).parents[2] / "include"))
        # Together, since Halide's header takes seconds.
        self.shell(
            f"g++ -std=c++23 -fsyntax-only -I. -isystem {halide} -x c++ -", ROOT, joined(blocks)
        )
