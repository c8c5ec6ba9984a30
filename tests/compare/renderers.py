"""Runs each renderer several times over one scene."""

import importlib
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Imported by name, so that the types check the same with or without the package.
mi: Any = importlib.import_module("mitsuba")
dr: Any = importlib.import_module("drjit")

# Between renders. With a single thread, Mitsuba 3.9 hangs as it reads an EXR.
IDLE_THREADS = 2

Plugin = dict[str, Any]
Pixels = list[float]  # RGB, row by row from the top


def start_mitsuba(variant: str) -> None:
    mi.set_variant(variant)
    dr.set_thread_count(IDLE_THREADS)


def read_exr(path: Path) -> Pixels:
    bitmap = mi.Bitmap(str(path))
    rgb = bitmap.convert(mi.Bitmap.PixelFormat.RGB, mi.Struct.Type.Float32, False)
    return list(mi.TensorXf(rgb).array)


def write_exr(path: Path, pixels: Pixels, width: int) -> None:
    shape = (len(pixels) // (3 * width), width, 3)
    mi.Bitmap(mi.TensorXf(pixels, shape)).write(str(path))


@dataclass(frozen=True)
class Render:
    program: Path
    device: str
    threads: int

    def run(self, scene: Path, runs: int, seed: int) -> list[Pixels]:
        return [read_exr(file) for file in self.write(scene, runs, seed)]

    def write(self, scene: Path, runs: int, seed: int) -> list[Path]:
        """Each frame has its own noise, so one process makes all the runs."""
        stem = scene.with_suffix("")
        command = [str(self.program), str(scene), "--quiet", f"--seed={seed}"]
        command += [f"--device={self.device}", f"--threads={self.threads}"]
        command += [f"--frames=1-{runs}", f"--output={stem}-%04d.exr"]
        subprocess.run(command, check=True)
        return [Path(f"{stem}-{run + 1:04}.exr") for run in range(runs)]


def run_mitsuba(scene: Plugin, runs: int, seed: int, threads: int) -> list[Pixels]:
    loaded = mi.load_dict(scene)
    seeds = range(seed * runs, (seed + 1) * runs)
    dr.set_thread_count(threads)
    images = [list(mi.render(loaded, seed=each).array) for each in seeds]
    dr.set_thread_count(IDLE_THREADS)
    return images
