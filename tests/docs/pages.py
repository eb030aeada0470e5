"""The manual's Markdown, as the checks read it."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    path: Path
    line: int  # of its first line of code
    code: str


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = str(path.relative_to(ROOT))
        self.text = path.read_text(encoding="utf-8")
        self.prose = FENCE.sub("", self.text)

    def blocks(self, language: str) -> list[Block]:
        return [
            Block(self.path, self.text.count("\n", 0, fence.start()) + 2, textwrap.dedent(fence[3]))
            for fence in FENCE.finditer(self.text)
            if fence[2] == language
        ]

    def code(self) -> list[str]:
        """The spans of code in the prose, and the commands of the shell blocks."""
        shell = "".join(block.code for block in self.blocks("sh")).replace("\\\n", "")
        return re.findall(r"`([^`]+)`", self.prose) + shell.splitlines()

    def anchors(self) -> set[str]:
        """As GitHub makes them."""
        headings = re.findall(r"^#+ (.+)$", self.prose, re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


PAGES = [Page(path) for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])]
README = next(page for page in PAGES if page.name == "README.md")
