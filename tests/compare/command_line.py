"""The options and the exit status that the comparisons share."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from renderers import Render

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
