"""Runs the programs whose failure is a candidate's fault, and not the tuner's."""

import signal
import subprocess
from pathlib import Path

from tuner import TunerError


class Failure(TunerError):
    pass


def output_of(*command: str | Path, seconds: float | None = None) -> str:
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=seconds, check=False
        )
    except subprocess.TimeoutExpired as late:
        raise Failure(f"it did not end within {seconds:g} s") from late
    if done.returncode == 0:
        return done.stdout + done.stderr
    # An interruption reaches the program too, and must not go on record as its fault.
    if done.returncode in (-signal.SIGINT, -signal.SIGTERM):
        raise KeyboardInterrupt
    crash = f"it crashed: {signal.strsignal(-done.returncode)}" if done.returncode < 0 else ""
    words = " ".join((done.stderr or done.stdout).split())
    words = words.removeprefix("Unhandled exception: Error: ").removeprefix("haliflow-trial: ")
    raise Failure(words[-300:] or crash or f"it ended with status {done.returncode}")
