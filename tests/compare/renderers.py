"""Runs Mitsuba several times over one scene, and reads and writes images with it."""

import importlib
from pathlib import Path
from typing import Any

from our_renderer import Pixels

# Imported by name, so that the types check the same with or without the package.
mi: Any = importlib.import_module("mitsuba")
dr: Any = importlib.import_module("drjit")

# Between renders. With a single thread, Mitsuba 3.9 hangs as it reads an EXR.
IDLE_THREADS = 2

Plugin = dict[str, Any]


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


def run_mitsuba(scene: Plugin, runs: int, seed: int, threads: int) -> list[Pixels]:
    loaded = mi.load_dict(scene)
    seeds = range(seed * runs, (seed + 1) * runs)
    dr.set_thread_count(threads)
    images = [list(mi.render(loaded, seed=each).array) for each in seeds]
    dr.set_thread_count(IDLE_THREADS)
    return images
