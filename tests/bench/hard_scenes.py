"""Times the scenes that are hard on a grid, each beside the easy twin that it names.

    python3 tests/bench/hard_scenes.py [--device cuda] [--size WxH] [--samples N] [SCENE ...]

Without scenes it takes those in tests/bench/hard.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Stats = dict[str, Any]  # a line of --stats, with the process's "megabytes"

HEADER = """\
| scene | render, s | twin, s | ratio | build, s | host, MB | visits | steps | tests |
| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |"""


def run_once(command: list[str]) -> Stats:
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        line = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {shlex.join(command)}")
    stats: Stats = json.loads(line)
    stats["megabytes"] = usage.ru_maxrss * 1024 / 1e6
    return stats


def render(options: argparse.Namespace, scene: Path, flags: list[str]) -> Stats:
    with tempfile.TemporaryDirectory() as scratch:
        command = [
            options.program,
            str(scene),
            "-q",
            "--stats=-",
            "-o",
            f"{scratch}/a.exr",
        ]
        command += [
            "--device",
            options.device,
            "--size",
            options.size,
            "-s",
            options.samples,
        ]
        runs = [run_once(command + flags) for _ in range(options.repeats)]
    return min(runs, key=lambda stats: float(stats["seconds"]["render"]))


def twin_flags(scene: Path) -> list[str]:
    found = re.search(r"^# easy: (.*)$", scene.read_text(), re.MULTILINE)
    if not found:
        sys.exit(f"{scene} has no '# easy:' line")
    return shlex.split(found[1])


def report(options: argparse.Namespace, scene: Path) -> None:
    hard = render(options, scene, [])
    seconds = hard["seconds"]
    easy = render(options, scene, twin_flags(scene))["seconds"]["render"]
    work = " | ".join(
        f"{hard['tracing'][key]:.1f}" for key in ("visits", "steps", "tests")
    )
    print(
        f"| {scene.stem} | {seconds['render']:.3f} | {easy:.3f} | {seconds['render'] / easy:.2f} "
        f"| {seconds['build']:.2f} | {hard['megabytes']:.0f} | {work} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path)
    parser.add_argument("--program", default="build/render")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--size", default="960x540")
    parser.add_argument("--samples", default="32")
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    print(HEADER)
    for scene in options.scenes or sorted(
        Path(__file__).with_name("hard").glob("*.scn")
    ):
        report(options, scene)


if __name__ == "__main__":
    main()
