"""Renders light in flight through the Cornell box with render and with mitransient.

    python3 -m venv ~/mitransient-env && ~/mitransient-env/bin/pip install mitransient
    ~/mitransient-env/bin/python tests/compare/against_mitransient.py

In the whole image and in each region, every bin of every channel must agree within its noise, and
the sum of the bins within 1%. The table shows the worst of each, as our value against
mitransient's, with its standard error. The last column is the worst bin again with our film moved
by one bin. That must disagree, or the comparison is too noisy to mean anything.
"""

import argparse
import importlib
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import twins as t
from agreement import BLOCK_LIMIT, RUNS, Runs, Verdict, judge
from command_line import common_parser, exit_status
from our_renderer import Render
from renderers import IDLE_THREADS, Plugin, dr, mi, start_mitsuba
from twins import Scene, Twin

np: Any = importlib.import_module("numpy")

SIDE = 16
SAMPLES = 256
BIN_COUNT = 64
BIN_WIDTH = 0.08

# Rows and columns. None holds the lamp, whose own light would swamp the rest.
REGIONS = {
    "red wall": np.s_[3:13, 0:3],
    "back wall": np.s_[4:7, 4:12],
    "tall block": np.s_[7:13, 4:8],
    "floor": np.s_[13:16, 2:14],
}

Film = Any  # an array by row, column, bin and channel

WHITE = (0.725, 0.71, 0.68)


def cornell_box(tall_block: Twin, lamp: Twin) -> Scene:
    """As in examples/lib/cornell.scn, but the tall block hovers, so that it can be of glass."""
    white = t.diffuse(WHITE)
    red, green = t.diffuse((0.63, 0.065, 0.05)), t.diffuse((0.14, 0.45, 0.091))
    short = t.box((-0.15, 0, -0.15), (0.15, 0.3, 0.15))
    tall = t.box((-0.15, 0.005, -0.15), (0.15, 0.6, 0.15))
    parts = [
        t.made_of(t.quad((-0.5, 0, 0.5), (1, 0, 0), (0, 0, -1)), white),
        t.made_of(t.quad((-0.5, 1, -0.5), (1, 0, 0), (0, 0, 1)), white),
        t.made_of(t.quad((-0.5, 0, -0.5), (1, 0, 0), (0, 1, 0)), white),
        t.made_of(t.quad((-0.5, 0, 0.5), (0, 0, -1), (0, 1, 0)), red),
        t.made_of(t.quad((0.5, 0, -0.5), (0, 0, 1), (0, 1, 0)), green),
        # Black, or rounding lets Mitsuba's lamp light itself, by 1e-17, in bins that are empty.
        t.glowing(lamp, (17, 12, 4), color=0),
        t.made_of(t.placed(short, -17, (0.165, 0, 0.2)), white),
        t.made_of(t.placed(tall, 17, (-0.165, 0, -0.13)), tall_block),
    ]
    camera = t.perspective((0, 0.5, 1.94), (0, 0.5, 0), fov=38.3)
    return Scene(camera, parts, samples=SAMPLES)


@dataclass(frozen=True)
class Case:
    name: str
    scene: Scene
    unwarp: bool = False

    @property
    def start(self) -> float:
        # Unwarped, the lamp itself is at 0. On the edge of a bin, rounding would pick its side.
        return -BIN_WIDTH / 2 if self.unwarp else 1.6

    def scn(self) -> str:
        span = {"count": BIN_COUNT, "start": self.start, "width": BIN_WIDTH}
        return self.scene.scn(
            SIDE, Twin(t.node("bins", unwarp=self.unwarp, **span), {})
        )

    def mitransient(self) -> Plugin:
        scene = self.scene.mitsuba(SIDE)
        scene["integrator"] |= t.plugin("transient_path", camera_unwarp=self.unwarp)
        # Independent samples are too noisy at the lamp's edge to fix the sum within 1%.
        scene["sensor"]["sampler"] |= t.plugin("multijitter")
        scene["sensor"]["film"] |= t.plugin(
            "transient_hdr_film",
            temporal_bins=BIN_COUNT,
            start_opl=self.start,
            bin_width_opl=BIN_WIDTH,
        )
        return scene


def cases() -> list[Case]:
    lamp = t.quad((-0.117, 0.998, -0.094), (0.234, 0, 0), (0, 0, 0.188))
    # Paths find a lamp through glass only by chance. With the small one, sums are 1% uncertain.
    wide_lamp = t.quad((-0.4, 0.998, -0.4), (0.8, 0, 0), (0, 0, 0.8))
    matte = cornell_box(t.diffuse(WHITE), lamp)
    glass = cornell_box(t.glass(1.5), wide_lamp)
    return [
        Case("matte", matte),
        Case("unwarped", matte, unwarp=True),
        Case("glass", glass),
    ]


def read_film(file: Path) -> Film:
    bitmap = mi.Bitmap(str(file))
    names = [field.name for field in bitmap.struct_()]
    order = [[names.index(f"t{k:04}.{c}") for c in "RGB"] for k in range(BIN_COUNT)]
    return np.array(bitmap)[:, :, order]


def our_films(case: Case, render: Render, folder: Path, seed: int) -> list[Film]:
    file = folder / f"{case.name}.scn"
    file.write_text(case.scn())
    return [read_film(image) for image in render.write(file, RUNS, seed)]


def their_films(case: Case, seed: int, threads: int) -> list[Film]:
    scene = mi.load_dict(case.mitransient())
    seeds = range(seed * RUNS, (seed + 1) * RUNS)
    dr.set_thread_count(threads)
    films = [np.array(mi.render(scene, seed=each)[1]) for each in seeds]
    dr.set_thread_count(IDLE_THREADS)
    return films


def histograms(films: list[Film], region: Any) -> Runs:
    return [film[region].mean((0, 1), np.float64).ravel().tolist() for film in films]


def judge_moved(ours: Runs, theirs: Runs) -> Verdict:
    """Sets each of our bins against their next, and their last, and gives the closer match."""
    late = judge([run[:-3] for run in ours], [run[3:] for run in theirs])
    early = judge([run[3:] for run in ours], [run[:-3] for run in theirs])
    return min(late, early, key=lambda verdict: verdict.worst_block.errors)


def compare_region(label: str, ours: Runs, theirs: Runs) -> bool:
    verdict = judge(ours, theirs)
    total, worst = verdict.worst_mean, verdict.worst_block
    moved = judge_moved(ours, theirs).worst_block.errors
    outcome = "ok" if moved > BLOCK_LIMIT else "TOO NOISY"
    if not verdict.agrees:
        outcome = f"DISAGREES; the bin is {verdict.block_index}"
    row = f"{label:22} {total}   {worst!s:>16}   {worst.errors:6.1f}   {moved:6.0f}"
    print(f"{row}   {outcome}", flush=True)
    return outcome == "ok"


def compare_all(options: argparse.Namespace, render: Render, folder: Path) -> bool:
    # Importing it registers its plugins, for the variant that is set by now.
    version = importlib.import_module("mitransient").__version__
    print(f"mitransient {version}; a bin may be {BLOCK_LIMIT} standard errors off")
    print(
        f"{'scene, region':22} {'worst sum':>15}   {'worst bin':>16}   errors    moved"
    )
    agreed = []
    for case in cases():
        ours = our_films(case, render, folder, options.seed)
        theirs = their_films(case, options.seed, options.threads)
        for name, region in ({"whole": np.s_[:, :]} | REGIONS).items():
            sides = histograms(ours, region), histograms(theirs, region)
            agreed.append(compare_region(f"{case.name}, {name}", *sides))
    print(f"{sum(agreed)} of {len(agreed)} agree")
    return all(agreed)


def main() -> int:
    options = common_parser(__doc__).parse_args()
    start_mitsuba("llvm_ad_rgb")
    return exit_status(compare_all, options)


if __name__ == "__main__":
    sys.exit(main())
