"""The work folder. It holds all that measuring needs, and each result as soon as it is known."""

import json
import math
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TypeVar

from tuner import TunerError

Values = dict[str, int]
Record = TypeVar("Record")


def write_whole(path: Path, text: str) -> None:
    staged = path.with_name(f".{path.name}.part")
    staged.write_text(text, encoding="utf-8")
    staged.replace(path)


def read_record(kind: type[Record], path: Path) -> Record:
    try:
        return kind(**json.loads(path.read_text(encoding="utf-8")))
    except (TypeError, ValueError) as fault:
        raise TunerError(f"{path} is damaged: remove it, or name a new --folder") from fault


def spelled(values: Values, separator: str = " ") -> str:
    return separator.join(f"{name}:{value}" for name, value in sorted(values.items()))


def distance(a: Values, b: Values) -> float:
    """In doublings, over the values that both have."""
    return sum(abs(math.log2(a[name] / b[name])) for name in a if a[name] and b.get(name))


@dataclass
class Candidate:
    kernel: str
    values: Values
    autoscheduler: str = ""
    # Whether the search began with this shape.
    is_start: bool = False
    # Why it is out of the running.
    fault: str = ""
    # The solver's time with it, over that with the built-in kernel.
    ratio: float | None = None
    # Three rounds in four gave no more than this.
    upper_quartile: float = 0
    # Whether that is from the longer, second trial which only the leaders get.
    is_confirmed: bool = False
    # The terms of its trial, if it has had one.
    sizes: list[str] = field(default_factory=list)
    patience: float = 0

    @property
    def shape(self) -> Values:
        """The values that need compiling. The cap on registers is the driver's to apply."""
        return {name: value for name, value in self.values.items() if name != "max_registers"}

    @property
    def label(self) -> str:
        return self.autoscheduler or spelled(self.values)

    def show(self, news: str) -> None:
        print(f"{self.kernel} {self.label}: {news}", file=sys.stderr)


@dataclass
class Plan:
    device: str
    # Of the trial program, whose kernels all ratios are relative to.
    digest: str
    hardware: str = ""


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.trial = self.path / "haliflow-trial"
        self._plan = self.path / "plan.json"

    def has_plan(self) -> bool:
        return self._plan.exists()

    def plan(self) -> Plan:
        if not self.has_plan():
            raise TunerError(f"{self.path} has no candidates: run the step compile first")
        return read_record(Plan, self._plan)

    def save_plan(self, plan: Plan) -> None:
        write_whole(self._plan, json.dumps(asdict(plan)))

    def kernels(self) -> list[str]:
        return sorted({record.parent.name for record in self.path.glob("*/*.json")})

    def candidates(self, kernel: str) -> list[Candidate]:
        records = sorted((self.path / kernel).glob("*.json"))
        return [read_record(Candidate, record) for record in records]

    def ranked(self, kernel: str) -> list[Candidate]:
        """The measured ones that a table can hold, fastest first."""
        timed = [c for c in self.candidates(kernel) if c.ratio and not c.autoscheduler]
        return sorted(timed, key=lambda candidate: candidate.ratio or 0)

    def save(self, candidate: Candidate) -> None:
        write_whole(self._file(candidate, candidate.values, ".json"), json.dumps(asdict(candidate)))

    def library(self, candidate: Candidate) -> Path:
        return self._file(candidate, candidate.shape, ".so")

    def _file(self, candidate: Candidate, values: Values, suffix: str) -> Path:
        numbers = "-".join(str(value) for _, value in sorted(values.items()))
        (self.path / candidate.kernel).mkdir(exist_ok=True)
        return self.path / candidate.kernel / f"{candidate.autoscheduler or numbers or 0}{suffix}"
