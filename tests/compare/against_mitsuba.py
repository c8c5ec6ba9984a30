"""Renders small scenes with render and with Mitsuba 3, and fails if they disagree.

    python3 -m venv ~/mitsuba-env && ~/mitsuba-env/bin/pip install mitsuba
    ~/mitsuba-env/bin/python tests/compare/against_mitsuba.py

The mean of each channel must agree within 1%, and each block of pixels within its noise. The table
shows the worst of each, as our value against Mitsuba's, with its standard error.
"""

import argparse
import math
import statistics
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from agreement import RUNS, Verdict, judge_images
from command_line import compare_scenes, exit_status, parse_scene_options
from our_renderer import Pixels, Render
from renderers import mi, read_exr, run_mitsuba, start_mitsuba, write_exr
from scenes import SCENES
from twins import Scene

SIDE = 32
WAVELENGTHS = 16


def write_average(path: Path, runs: list[Pixels]) -> None:
    write_exr(path, [sum(values) / len(runs) for values in zip(*runs)], SIDE)


def wavelengths_of(channel: int) -> list[float]:
    """Even quantiles of the triangle that kernels/bsdf/dispersion.h gives the channel."""
    peak, half_width = (610, 540, 465)[channel], 65
    tails = [(i + 0.5) / WAVELENGTHS for i in range(WAVELENGTHS // 2)]
    offsets = [half_width * (1 - math.sqrt(2 * tail)) for tail in tails]
    return [peak + side * offset for offset in offsets for side in (-1, 1)]


def run_spectrally(
    scene_at: Callable[[float], Scene], seed: int, threads: int
) -> list[Pixels]:
    runs = [[0.0] * (3 * SIDE**2) for _ in range(RUNS)]
    for channel in range(3):
        images = []
        for i, wavelength in enumerate(wavelengths_of(channel)):
            scene = replace(scene_at(wavelength), samples=2).mitsuba(SIDE)
            images.append(run_mitsuba(scene, RUNS, seed * WAVELENGTHS + i, threads))
        for run, parts in zip(runs, zip(*images)):
            values = zip(*(part[channel::3] for part in parts))
            run[channel::3] = map(statistics.fmean, values)
    return runs


def compare(name: str, render: Render, folder: Path, seed: int) -> Verdict:
    scene = SCENES[name](folder)
    file = folder / f"{name}.scn"
    file.write_text(scene.scn(SIDE))
    ours = [read_exr(each) for each in render.write(file, RUNS, seed)]
    if scene.at_wavelength:
        theirs = run_spectrally(scene.at_wavelength, seed, render.threads)
    else:
        theirs = run_mitsuba(scene.mitsuba(SIDE), RUNS, seed, render.threads)
    write_average(folder / f"{name}.exr", ours)
    write_average(folder / f"{name}-mitsuba.exr", theirs)
    return judge_images(ours, theirs, SIDE)


def compare_all(options: argparse.Namespace, render: Render, folder: Path) -> bool:
    print(f"Mitsuba {mi.__version__}")
    return compare_scenes(
        options.scenes, lambda name: compare(name, render, folder, options.seed)
    )


def main() -> int:
    options = parse_scene_options(__doc__, list(SCENES))
    start_mitsuba("scalar_rgb")
    return exit_status(compare_all, options)


if __name__ == "__main__":
    sys.exit(main())
