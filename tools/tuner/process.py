"""Runs the programs whose failure is a candidate's fault, and not the tuner's."""

import select
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile

from tuner import TunerError


class Failure(TunerError):
    pass


def lateness(seconds: float) -> Failure:
    return Failure(f"it did not end within {seconds:g} s")


def failure_of(status: int, text: str) -> BaseException:
    # An interruption reaches the program too, and must not go on record as its fault.
    if status in (-signal.SIGINT, -signal.SIGTERM):
        return KeyboardInterrupt()
    crash = f"it crashed: {signal.strsignal(-status)}" if status < 0 else ""
    words = " ".join(text.split())
    words = words.removeprefix("Unhandled exception: Error: ").removeprefix("haliflow-trial: ")
    return Failure(words[-300:] or crash or f"it ended with status {status}")


def output_of(*command: str | Path, seconds: float | None = None) -> str:
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=seconds, check=False
        )
    except subprocess.TimeoutExpired as late:
        raise lateness(late.timeout) from late
    if done.returncode != 0:
        raise failure_of(done.returncode, done.stderr or done.stdout)
    return done.stdout + done.stderr


class Server:
    """A program that answers each line with one. After a failure it is started afresh."""

    def __init__(self, command: Sequence[str | Path], folder: Path) -> None:
        self._command = command
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, line: str, seconds: float) -> str:
        if not self._process:
            self._errors = TemporaryFile()  # noqa: SIM115 (`stop` closes it)
            self._process = subprocess.Popen(
                self._command,
                cwd=self._folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                bufsize=0,
            )
        process = self._process
        assert process.stdin and process.stdout
        try:
            process.stdin.write(f"{line}\n".encode())
            if not select.select([process.stdout], [], [], seconds)[0]:
                raise lateness(seconds)
            if answer := process.stdout.readline():
                return answer.decode()
            status = process.wait()
            self._errors.seek(0)
            raise failure_of(status, self._errors.read().decode(errors="replace"))
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        if self._process:
            with self._process, self._errors:
                self._process.kill()
            self._process = None
