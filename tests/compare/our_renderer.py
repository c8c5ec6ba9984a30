"""Runs render several times over one scene."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

Pixels = list[float]  # RGB, row by row from the top


@dataclass(frozen=True)
class Render:
    program: Path
    device: str
    threads: int

    def write(self, scene: Path, runs: int, seed: int) -> list[Path]:
        """Each frame has its own noise, so one process makes all the runs."""
        stem = scene.with_suffix("")
        command = [str(self.program), str(scene), "--quiet", f"--seed={seed}"]
        command += [f"--device={self.device}", f"--threads={self.threads}"]
        command += [f"--frames=1-{runs}", f"--output={stem}-%04d.exr"]
        subprocess.run(command, check=True)
        return [Path(f"{stem}-{run + 1:04}.exr") for run in range(runs)]
