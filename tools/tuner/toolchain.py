"""Makes candidates with the generators, the compiler and the ptxas of a build."""

import json
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from tuner import TunerError
from tuner.folder import Candidate, Values, spelled
from tuner.process import output_of

# As in cmake/HaliflowKernels.cmake.
TARGETS = {
    "cpu": ["x86-64-linux-avx512_skylake", "x86-64-linux-avx2", "x86-64-linux"],
    "cuda": ["x86-64-linux-cuda-cuda_capability_70"],
}
FEATURES = "user_context-no_bounds_query-no_runtime"
# One table serves them all.
GPUS = ["sm_90", "sm_80", "sm_75"]
LONGEST_COMPILE = 120


class Toolchain:
    def __init__(self, build: Path, device: str) -> None:
        manifest = build / "tuner.json"
        if not manifest.exists():
            raise TunerError(f"{manifest} is missing: run tools/build, or name a build with --build")
        self._build = build
        self._device = device
        self._tools = json.loads(manifest.read_text(encoding="utf-8"))
        self._recipes = {
            key.removeprefix(f"{device}/"): recipe
            for key, recipe in self._tools["recipes"].items()
            if key.startswith(f"{device}/")
        }
        self.trial = Path(self._tools["trial"])

    def kernels(self) -> list[str]:
        return sorted(self._recipes)

    def is_shared(self, row: str) -> bool:
        """Whether the row serves many kernels, of which only one is compiled and timed."""
        return bool(self._recipes[row]["kernel"] != row)

    def update(self, kernels: list[str]) -> None:
        targets = {self._recipes[kernel]["target"] for kernel in kernels}
        command = [self._tools["cmake"], "--build", self._build, "--target", "haliflow-trial"]
        done = subprocess.run(
            [*command, "haliflow_halide_hooks", "cpu_halide_runtime", *sorted(targets)], check=False
        )
        if done.returncode != 0:
            raise TunerError("the build failed")

    def space(self, kernel: str, values: Values) -> dict[str, list[int]]:
        """The choices that the kernel's schedule declares."""
        with TemporaryDirectory() as folder:
            target = TARGETS[self._device][:1]
            text = self._generate(kernel, values, target, folder, "prints_space=true", "-e", "h")
        lines = re.findall(r"^([a-z_]+)((?: \d+)+)$", text, re.MULTILINE)
        return {name: [int(choice) for choice in choices.split()] for name, choices in lines}

    def compile(self, candidate: Candidate, library: Path) -> str:
        """Returns its PTX, if it has any."""
        targets = TARGETS[self._device]
        arguments = ["-e", "static_library" + (",device_code" if self._device == "cuda" else "")]
        if name := candidate.autoscheduler:
            plugin = Path(self._tools["halide"]) / f"libautoschedule_{name.lower()}.so"
            arguments += ["-p", str(plugin), f"autoscheduler={name}"]
        with TemporaryDirectory() as folder:
            self._generate(candidate.kernel, candidate.shape, targets, folder, *arguments)
            output_of(
                *(self._tools["compiler"], "-shared", "-s", "-o", library, "-Wl,-Bsymbolic"),
                *("-Wl,-u,haliflow_candidate", self._tools["hooks"], Path(folder, "candidate.a")),
                self._tools["runtime"],
            )
            return "".join(p.read_text().rstrip("\0") for p in Path(folder).glob("*.device_code"))

    def registers(self, ptx: str, cap: int) -> int | None:
        """The most that a thread takes on any GPU, or None if it spills on one."""
        most = 0
        with TemporaryDirectory() as folder:
            source = Path(folder, "kernel.ptx")
            source.write_text(ptx)
            for gpu in GPUS:
                report = output_of(
                    *(self._tools["ptxas"], "--verbose", "--gpu-name", gpu, source),
                    *("-o", source.with_suffix(".cubin"), f"--maxrregcount={cap or 255}"),
                )
                if re.search(r"[1-9]\d* bytes (stack frame|spill)", report):
                    return None
                most = max(most, *map(int, re.findall(r"Used (\d+) registers", report)))
        return most

    def _generate(
        self, kernel: str, values: Values, targets: list[str], folder: str, *arguments: str
    ) -> str:
        recipe = self._recipes[kernel]
        # As in cmake/HaliflowArrays.cmake: their buffers state no type for Halide to check.
        features = FEATURES + ("-no_asserts" if kernel.startswith("array_") else "")
        return output_of(
            *(recipe["program"], "-g", "kernel", "-f", "haliflow_candidate", "-n", "candidate"),
            *("-o", folder, "target=" + ",".join(f"{target}-{features}" for target in targets)),
            *(f"tuning={spelled(values, ',')},", f"fixed={recipe['fixed']},"),
            *recipe["parameters"].split(),
            *arguments,
            seconds=LONGEST_COMPILE,
        )
