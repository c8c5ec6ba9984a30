"""Compares the efficiency of two builds of render, which is 1 / (time x noise).

    python3 tests/bench/efficiency.py OLD NEW SCENE ...

A scene may have options with it, as in 'room.scn -D glazing=thin'. Time is building and rendering,
so it counts what is learnt before the first sample. Noise is the mean of variance / (mean^2 + 0.01)
over some seeds, at a quarter of the width and height.
"""

import argparse
import json
import shlex
import subprocess
import tempfile
from pathlib import Path

from measuring import DARK, Image, Row, fastest, np

HEADER = """\
| scene | old build, s | render, s | new build, s | render, s | old noise | new noise \
| brightness, new over old | times as efficient |
| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |"""


def run(options: argparse.Namespace, command: list[str], *flags: str) -> Row:
    given = ["-q", "--stats=-", f"--device={options.device}", "-o", options.output]
    stats: Row = json.loads(subprocess.check_output([*command, *given, *flags]))
    return stats


def seconds_of(stats: Row) -> float:
    return float(stats["seconds"]["build"] + stats["seconds"]["render"])


def small_image(
    options: argparse.Namespace, command: list[str], stats: Row, seed: int
) -> Image:
    size = f"{max(stats['width'] // 4, 1)}x{max(stats['height'] // 4, 1)}"
    run(options, command, f"--size={size}", f"--seed={seed}")
    texels = subprocess.check_output([options.exr_texels, options.output])
    return np.frombuffer(texels, np.float32).reshape(-1, 4)[:, :3].astype(np.float64)


def measure(options: argparse.Namespace, command: list[str]) -> tuple[Row, Image]:
    stats = fastest(lambda: run(options, command), seconds_of, options.repeats)
    seeds = range(options.seeds)
    return stats, np.array([small_image(options, command, stats, i) for i in seeds])


def report(options: argparse.Namespace, scene: str) -> None:
    words = shlex.split(scene)
    old, old_images = measure(options, [options.old, *words])
    new, new_images = measure(options, [options.new, *words])
    scale = ((old_images + new_images).mean(0) / 2) ** 2 + DARK
    old_noise = (old_images.var(0, ddof=1) / scale).mean()
    new_noise = (new_images.var(0, ddof=1) / scale).mean()
    gain = seconds_of(old) * old_noise / (seconds_of(new) * new_noise)
    times = [stats["seconds"][k] for stats in (old, new) for k in ("build", "render")]
    cells = [
        " ".join([Path(words[0]).stem, *words[1:]]),
        *(f"{time:.3f}" for time in times),
        f"{old_noise:.3g}",
        f"{new_noise:.3g}",
        f"{new_images.mean() / old_images.mean():.4f}",
        f"{gain:.2f}",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old")
    parser.add_argument("new")
    parser.add_argument("scenes", nargs="+")
    parser.add_argument("--exr-texels", default="build/exr-texels")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print(HEADER)
    with tempfile.TemporaryDirectory() as scratch:
        options.output = f"{scratch}/a.exr"
        for scene in options.scenes:
            report(options, scene)


if __name__ == "__main__":
    main()
