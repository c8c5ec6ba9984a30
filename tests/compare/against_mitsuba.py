"""Renders small scenes with render and with Mitsuba 3, and fails if they disagree.

    python3 -m venv ~/mitsuba-env && ~/mitsuba-env/bin/pip install mitsuba
    ~/mitsuba-env/bin/python tests/compare/against_mitsuba.py

The mean of each channel must agree within 1%, and each block of pixels within its noise. The table
shows the worst of each, as our value against Mitsuba's, with its standard error.
"""

import argparse
import sys
from pathlib import Path

from agreement import BLOCK_LIMIT, RUNS, Verdict, block_means, judge
from command_line import common_parser, exit_status
from renderers import Pixels, Render, mi, run_mitsuba, start_mitsuba, write_exr
from scenes import SCENES

SIDE = 32
BLOCK_SIDE = 8


def parse_options() -> argparse.Namespace:
    parser = common_parser(__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help="all by default")
    options = parser.parse_args()
    for name in options.scenes:
        if name not in SCENES:
            parser.error(f"no scene is called {name}; there are {', '.join(SCENES)}")
    return options


def write_average(path: Path, runs: list[Pixels]) -> None:
    write_exr(path, [sum(values) / len(runs) for values in zip(*runs)], SIDE)


def compare(name: str, render: Render, folder: Path, seed: int) -> Verdict:
    scene = SCENES[name](folder)
    file = folder / f"{name}.scn"
    file.write_text(scene.scn(SIDE))
    ours = render.run(file, RUNS, seed)
    theirs = run_mitsuba(scene.mitsuba(SIDE), RUNS, seed, render.threads)
    write_average(folder / f"{name}.exr", ours)
    write_average(folder / f"{name}-mitsuba.exr", theirs)
    return judge(
        [block_means(run, SIDE, BLOCK_SIDE) for run in ours],
        [block_means(run, SIDE, BLOCK_SIDE) for run in theirs],
    )


def table_row(name: str, verdict: Verdict) -> str:
    mean, block = verdict.worst_mean, verdict.worst_block
    row, column = divmod(verdict.block_index, SIDE // BLOCK_SIDE)
    place = f"({column * BLOCK_SIDE}, {row * BLOCK_SIDE})"
    outcome = "ok" if verdict.agrees else f"DISAGREES; the block is at {place}"
    return f"{name:20} {mean}   {block}   {block.errors:6.1f}   {outcome}"


def compare_all(options: argparse.Namespace, render: Render, folder: Path) -> bool:
    names = options.scenes or list(SCENES)
    print(f"Mitsuba {mi.__version__}; a block may be {BLOCK_LIMIT} standard errors off")
    print(f"{'scene':20} {'worst mean':>15}   {'worst block':>15}   errors")
    agreed = 0
    for name in names:
        verdict = compare(name, render, folder, options.seed)
        print(table_row(name, verdict), flush=True)
        agreed += verdict.agrees
    print(f"{agreed} of {len(names)} agree")
    return agreed == len(names)


def main() -> int:
    options = parse_options()
    start_mitsuba("scalar_rgb")
    return exit_status(compare_all, options)


if __name__ == "__main__":
    sys.exit(main())
