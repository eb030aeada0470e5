"""What the manual names must exist: pages, headings, files, variables and flags."""

import functools
import re
import subprocess
import sys
import unittest

from pages import PAGES, README, ROOT, Page

SUBCOMMANDS = ["flow", "stereo", "superres", "warp", "extract"]
FOLDERS = "bench|cmake|docs|examples|include|python|runtime|schedules|src|tests|tools|generators"


def flags_in(text: str) -> set[str]:
    return set(re.findall(r"(?<![\w-])--[a-zA-Z][\w-]*", text))


@functools.cache
def flags_of(*program: str) -> set[str]:
    return flags_in(subprocess.check_output([*program, "--help"], cwd=ROOT, text=True))


def known_flags() -> dict[str, set[str]]:
    """By the words that call each of our programs."""
    known = {f"haliflow {name}": flags_of("build/bin/haliflow", name) for name in SUBCOMMANDS}
    known["denseflow"] = known["python -m haliflow.ray"] = known["haliflow extract"]
    known["haliflow-bench"] = flags_of("build/bin/haliflow-bench")
    known["tools/tune"] = flags_of("tools/tune")
    for script in ROOT.glob("bench/*.py"):
        if "argparse" in (source := script.read_text()):
            # Without its packages, a script gives no help.
            done = subprocess.run(
                [sys.executable, "-B", script, "--help"],
                capture_output=True,
                text=True,
                check=False,
            )
            known[f"bench/{script.name}"] = flags_in(done.stdout or source)
    return known


class References(unittest.TestCase):
    def test_links_lead_to_files_and_headings(self) -> None:
        for page in PAGES:
            for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.prose):
                with self.subTest(page=page.name, link=f"{file}#{anchor}"):
                    target = (page.path.parent / file).resolve() if file else page.path
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, Page(target).anchors())

    def test_the_readme_lists_every_page(self) -> None:
        unlisted = [page.name for page in PAGES if f"]({page.name})" not in README.prose]
        self.assertEqual(unlisted, [README.name])

    def test_paths_exist(self) -> None:
        for page in PAGES:
            for path in re.findall(rf"(?<!\S)(?:{FOLDERS})/[\w./-]*", "\n".join(page.code())):
                with self.subTest(page=page.name, path=path):
                    self.assertTrue((ROOT / path).exists())

    def test_variables_are_read_somewhere(self) -> None:
        names = {name for page in PAGES for name in re.findall(r"HALIFLOW_\w+", page.text)}
        for name in names:
            with self.subTest(name=name):
                # CMake makes the names of the formats' options.
                cached = f"\n{name}:" in (ROOT / "build/CMakeCache.txt").read_text()
                search = ["git", "grep", "--quiet", "--word-regexp", name, "--", ":!*.md"]
                self.assertTrue(cached or subprocess.call(search, cwd=ROOT) == 0)

    def test_flags_exist(self) -> None:
        known = known_flags()
        of_any = set().union(*known.values())
        for page in PAGES:
            for code in page.code():
                called = [flags for words, flags in known.items() if words in code]
                if called or code.startswith("-"):
                    with self.subTest(page=page.name, code=code):
                        self.assertFalse(flags_in(code) - (set().union(*called) or of_any))

    def test_every_flag_of_the_command_is_in_the_manual(self) -> None:
        code = "\n".join(code for page in PAGES for code in page.code())
        # The options of a method stand in its table as fields.
        fields = {"--" + field.replace("_", "-") for field in code.splitlines()}
        for name in SUBCOMMANDS:
            with self.subTest(subcommand=name):
                self.assertFalse(flags_of("build/bin/haliflow", name) - flags_in(code) - fields)
