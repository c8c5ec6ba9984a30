"""Measures our renderer, by running it as a user would."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from measuring import Image, Row, Size, Trial, fastest, measure_error, read_exr


def one_cpu_a_core() -> list[int]:
    """Of the logical processors that this process may use, one on each physical core."""
    cores: dict[str, int] = {}
    for cpu in sorted(os.sched_getaffinity(0)):
        topology = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology")
        cores.setdefault((topology / "thread_siblings_list").read_text(), cpu)
    return list(cores.values())


@dataclass(frozen=True)
class Ours:
    programs: Path
    device: str
    scratch: Path
    trial: Trial

    @property
    def output(self) -> Path:
        return self.scratch / "image.exr"

    def run(self, size: Size, samples: int, *flags: str, pin: str = "") -> Row:
        """Gives the program's statistics, and the seconds that its process lived."""
        command = ["taskset", "-c", pin] if pin else []
        command += [
            str(self.programs / "render"),
            str(self.trial.scene),
            "-q",
            "--stats=-",
        ]
        command += [f"--device={self.device}", f"--threads={self.trial.threads}"]
        command += [f"--size={size[0]}x{size[1]}", f"--samples={samples}"]
        command += [f"--output={self.output}", *flags]
        started = time.perf_counter()
        done = subprocess.run(command, check=False, capture_output=True, text=True)
        # export-scene has shown the scene's warnings once already.
        if done.returncode != 0:
            sys.stderr.write(done.stderr)
        done.check_returncode()
        return {
            "process_seconds": time.perf_counter() - started,
            **json.loads(done.stdout),
        }

    def best_run(self, size: Size, *flags: str, pin: str = "") -> Row:
        return fastest(
            lambda: self.run(size, self.trial.samples, *flags, pin=pin),
            lambda stats: stats["seconds"]["render"],
            self.trial.repeats,
        )

    def quarter_image(self, samples: int, seed: int) -> Image:
        self.run(self.trial.quarter_size, samples, f"--seed={seed}")
        return self.last_image(self.trial.quarter_size)

    def last_image(self, size: Size) -> Image:
        return read_exr(self.programs, self.output, size)

    def measure(self) -> Row:
        trial = self.trial
        stats = self.best_run(trial.size)
        first = fastest(
            lambda: self.run(trial.size, 1)["process_seconds"], float, trial.repeats
        )
        row = {
            "renderer": "render",
            "description": stats["device_description"],
            "seconds": stats["seconds"]["render"],
            "paths": stats["width"] * stats["height"] * stats["samples"],
            "rays": stats["rays"],
            "build_seconds": stats["seconds"]["build"],
            "one_sample_seconds": first,
            "peak_bytes": stats["peak_device_bytes"],
        }
        return row | (
            measure_error(trial, "render", self.quarter_image) if trial.seeds else {}
        )

    def measure_scaling(self) -> Row:
        """At half the width and height, since one thread is slow."""
        cpus = one_cpu_a_core()[: self.trial.threads]
        size = max(self.trial.size[0] // 2, 1), max(self.trial.size[1] // 2, 1)
        alone, together = (
            self.best_run(size, f"--threads={len(used)}", pin=",".join(map(str, used)))
            for used in (cpus[:1], cpus)
        )
        return {
            "renderer": "render",
            "cores": len(cpus),
            "one_core_seconds": alone["seconds"]["render"],
            "all_cores_seconds": together["seconds"]["render"],
        }
