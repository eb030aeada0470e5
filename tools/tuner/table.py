"""The tables of schedules/tables, which the build reads."""

import json
from pathlib import Path

from tuner import TunerError
from tuner.folder import Values, write_whole

VERSION = 1


class Table:
    def __init__(self, folder: Path, device: str) -> None:
        self.path = folder / f"{device}.json"
        try:
            content = json.loads(self.path.read_text(encoding="utf-8-sig"))
            version = content["version"]
            self.hardware: str = content["hardware"]
            self.kernels: dict[str, Values] = content["kernels"]
        except (ValueError, LookupError, TypeError) as fault:
            raise TunerError(f"{self.path} is damaged: {fault!r}") from fault
        if version != VERSION:
            raise TunerError(f"{self.path} has version {version}, but this haliflow reads {VERSION}")

    def save(self) -> None:
        """With a line for each kernel, so that a change is easy to read."""
        rows = ",\n".join(
            f"    {json.dumps(kernel)}: {json.dumps(values, sort_keys=True)}"
            for kernel, values in sorted(self.kernels.items())
        )
        head = f'  "version": {VERSION},\n  "hardware": {json.dumps(self.hardware)},\n'
        write_whole(self.path, f'{{\n{head}  "kernels": {{\n{rows}\n  }}\n}}\n')
