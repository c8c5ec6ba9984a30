"""The options, the table and the exit status that the comparisons share."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from agreement import BLOCK_LIMIT, Verdict
from our_renderer import Render

ROOT = Path(__file__).resolve().parents[2]

# Given a folder for its files, tells whether everything agrees.
Comparison = Callable[[argparse.Namespace, Render, Path], bool]


def common_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--render", type=Path, default=ROOT / "build/render", help="the program")
    add("--device", default="cpu", help="render's device: cpu, cuda or cuda:N")
    add("--threads", type=int, default=1, help="for each renderer")
    add("--seed", type=int, default=0, help="picks the noise")
    add("--keep", type=Path, metavar="DIR", help="leave the scenes and images here")
    return parser


def parse_scene_options(
    description: str | None, names: list[str]
) -> argparse.Namespace:
    parser = common_parser(description)
    parser.add_argument(
        "scenes", nargs="*", metavar="SCENE", default=names, help="all by default"
    )
    options = parser.parse_args()
    for name in options.scenes:
        if name not in names:
            parser.error(f"no scene is called {name}; there are {', '.join(names)}")
    return options


def table_row(name: str, verdict: Verdict) -> str:
    mean, block = verdict.worst_mean, verdict.worst_block
    place = f"block {verdict.block_index}, counting in rows from the top"
    outcome = "ok" if verdict.agrees else f"DISAGREES in {place}"
    return f"{name:20} {mean}   {block}   {block.errors:6.1f}   {outcome}"


def compare_scenes(names: list[str], compare: Callable[[str], Verdict]) -> bool:
    print(f"A block may be {BLOCK_LIMIT} standard errors off")
    print(f"{'scene':20} {'worst mean':>15}   {'worst block':>15}   errors")
    agreed = 0
    for name in names:
        verdict = compare(name)
        print(table_row(name, verdict), flush=True)
        agreed += verdict.agrees
    print(f"{agreed} of {len(names)} agree")
    return agreed == len(names)


def exit_status(comparison: Comparison, options: argparse.Namespace) -> int:
    render = Render(options.render.absolute(), options.device, options.threads)
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            return 0 if comparison(options, render, folder) else 1
        except (OSError, subprocess.CalledProcessError) as error:
            print(error, file=sys.stderr)
            return 2
