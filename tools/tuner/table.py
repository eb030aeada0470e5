"""The tables of schedules/tables, which the build reads."""

import json
import re
from pathlib import Path
from typing import Any

from tuner import TunerError
from tuner.folder import Values, write_whole

VERSION = 1
NAME = re.compile("[a-z][a-z0-9_]*")


def require(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def without_repeats(members: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in members:
        require(name not in found, f"{name!r} is there twice")
        found[name] = value
    return found


def checked_rows(kernels: Any) -> dict[str, Values]:
    require(isinstance(kernels, dict), "kernels is not an object")
    for kernel, values in kernels.items():
        require(NAME.fullmatch(kernel), f"{kernel!r} cannot name a kernel")
        require(isinstance(values, dict), f"{kernel} is not an object")
        for name, value in values.items():
            require(NAME.fullmatch(name), f"{name!r} cannot name a value of {kernel}")
            require(
                type(value) is int and 0 <= value < 10**9,
                f"{kernel}'s {name} is {value!r}, not a whole number of at most 9 digits",
            )
    return dict(kernels)


class Table:
    def __init__(self, folder: Path, device: str) -> None:
        self.path = folder / f"{device}.json"
        try:
            text = self.path.read_text(encoding="utf-8-sig", errors="replace")
            require("\0" not in text, "it is UTF-16 or not text: save it as UTF-8")
            content = json.loads(text, object_pairs_hook=without_repeats, strict=False)
            require(isinstance(content, dict), "it is not an object")
            version = content.get("version")
            require(type(version) is int, "version is not a whole number")
            if version != VERSION:
                raise TunerError(
                    f"{self.path} has version {version}, but this haliflow reads {VERSION}"
                )
            require(isinstance(content.get("hardware"), str), "hardware is not a string")
            self.hardware: str = content["hardware"]
            self.kernels = checked_rows(content.get("kernels"))
            require(len(content) == 3, "it has more than version, hardware and kernels")
        except OSError as fault:
            raise TunerError(f"cannot read {self.path}: {fault.strerror}") from fault
        except (ValueError, RecursionError) as fault:
            raise TunerError(f"{self.path} is damaged: {fault}") from fault

    def save(self) -> None:
        """With a line for each kernel, so that a change is easy to read."""
        rows = ",\n".join(
            f"    {json.dumps(kernel)}: {json.dumps(values, sort_keys=True)}"
            for kernel, values in sorted(self.kernels.items())
        )
        head = f'  "version": {VERSION},\n  "hardware": {json.dumps(self.hardware)},\n'
        write_whole(self.path, f'{{\n{head}  "kernels": {{\n{rows}\n  }}\n}}\n')
