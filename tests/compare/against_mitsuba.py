"""Renders small scenes with render and with Mitsuba 3, and fails if they disagree.

    python3 -m venv ~/mitsuba-env && ~/mitsuba-env/bin/pip install mitsuba
    ~/mitsuba-env/bin/python tests/compare/against_mitsuba.py

The mean of each channel must agree within 1%, and each block of pixels within its noise. The table
shows the worst of each, as our value against Mitsuba's, with its standard error.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from agreement import BLOCK_LIMIT, RUNS, Verdict, block_means, judge
from renderers import Pixels, Render, mi, run_mitsuba, start_mitsuba, write_exr
from scenes import SCENES

SIDE = 32
BLOCK_SIDE = 8
ROOT = Path(__file__).resolve().parents[2]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("scenes", nargs="*", metavar="SCENE", help="all by default")
    add("--render", type=Path, default=ROOT / "build/render", help="the program")
    add("--device", default="cpu", help="render's device: cpu, cuda or cuda:N")
    add("--threads", type=int, default=1, help="for each renderer")
    add("--seed", type=int, default=0, help="picks the noise")
    add("--keep", type=Path, metavar="DIR", help="leave the scenes and images here")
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


def compare_all(options: argparse.Namespace, folder: Path) -> bool:
    render = Render(options.render.absolute(), options.device, options.threads)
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
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            return 0 if compare_all(options, folder) else 1
        except (OSError, subprocess.CalledProcessError) as error:
            print(error, file=sys.stderr)
            return 2


if __name__ == "__main__":
    sys.exit(main())
