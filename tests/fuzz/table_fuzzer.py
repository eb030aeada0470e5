"""As fuzzer.cpp, for tuning tables. Atheris is libFuzzer for Python."""

import sys
from pathlib import Path
from random import Random

import atheris

# Python's own decoder, unlike the one in C, shows the fuzzer how far an input gets.
sys.modules["_json"] = None  # type: ignore[assignment]
with atheris.instrument_imports(include=["json", "tuner"]):
    from tables import make_sample, try_to_read

Path("corpus").mkdir(exist_ok=True)
for seed in range(100):
    Path(f"corpus/seed{seed}").write_bytes(make_sample(Random(seed))[0])
atheris.Setup(sys.argv, lambda data: try_to_read(data, Path()))
atheris.Fuzz()
