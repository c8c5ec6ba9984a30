"""Measures how much sooner adaptive sampling reaches the error that it ends with.

Each scene is rendered with `noise`, and without it at doubling numbers of samples. The rays and the
time at which the second would have the first's error are interpolated. Error is relative MSE
against a converged image. Prints a Markdown table.
"""

import argparse
import math
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench import count, size
from measure_ours import Ours
from measuring import DARK, Image, Row, Size, Trial, np, say

EXAMPLES = Path(__file__).parents[2] / "examples"
FIRST_SAMPLES = 8


@dataclass(frozen=True)
class Result:
    error: float
    rays: float
    seconds: float
    brightness: float  # over the reference's


class Subject:
    """A scene under a film of our own, with two independent halves of its converged image."""

    def __init__(self, scene: Path, options: argparse.Namespace, scratch: Path) -> None:
        wrapper = scratch / "wrapper.scn"
        wrapper.write_text(
            f'include "{scene.resolve()}"\n'
            "param target_noise = 0\n"
            'film { precision = "float"; noise = target_noise }\n'
        )
        self.size: Size = options.size
        self.seeds: int = options.seeds
        threads = len(os.sched_getaffinity(0))
        trial = Trial(
            wrapper.stem, wrapper, self.size, options.samples, 0, 0, 1, threads, scratch
        )
        self.ours = Ours(options.programs, options.device, scratch, trial)
        self.halves = [self.render(options.samples, 0, seed)[0] for seed in (0, 1)]

    def render(self, samples: int, noise: float, seed: int) -> tuple[Image, Row]:
        flags = f"--seed={seed}", f"-Dtarget_noise={noise}"
        stats = self.ours.run(self.size, samples, *flags)
        return self.ours.last_image(self.size).astype(np.float64), stats

    def measure(self, samples: int, noise: float) -> Result:
        """The halves' own noise cancels in the product of the distances from them."""
        a, b = self.halves
        reference = (a + b) / 2
        runs = [self.render(samples, noise, 2 + seed) for seed in range(self.seeds)]
        images = np.array([image for image, _ in runs])
        return Result(
            float(np.mean((images - a) * (images - b) / (reference**2 + DARK))),
            float(np.mean([stats["rays"] for _, stats in runs])),
            min(stats["seconds"]["render"] for _, stats in runs),
            float(images.mean() / reference.mean()),
        )


def uniform_cost(subject: Subject, error: float) -> tuple[float, float]:
    """The rays and seconds that it takes to reach this error with equal samples everywhere."""
    samples = 2 * FIRST_SAMPLES
    fewer, more = subject.measure(FIRST_SAMPLES, 0), subject.measure(samples, 0)
    while more.error > error:
        samples *= 2
        fewer, more = more, subject.measure(samples, 0)
    share = math.log(fewer.error / error) / math.log(fewer.error / more.error)
    return (
        fewer.rays * (more.rays / fewer.rays) ** share,
        fewer.seconds * (more.seconds / fewer.seconds) ** share,
    )


def table_row(scene: Path, options: argparse.Namespace) -> str:
    say(scene.stem)
    with tempfile.TemporaryDirectory() as scratch:
        subject = Subject(scene, options, Path(scratch))
        adaptive = subject.measure(options.samples, options.noise)
        if adaptive.error <= 0:
            raise SystemExit(f"{scene}: its error is too small to measure")
        rays, seconds = uniform_cost(subject, adaptive.error)
    return (
        f"| {scene.stem} | {math.sqrt(adaptive.error):.4f} | {adaptive.brightness - 1:+.2%} "
        f"| {rays / adaptive.rays:.2f} | {seconds / adaptive.seconds:.2f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    examples = [EXAMPLES / f"{name}.scn" for name in ("demo", "sponge", "terrain")]
    add("scenes", nargs="*", type=Path, default=examples, metavar="SCENE")
    add("--programs", type=Path, default="build", help="holds render and exr-texels")
    add("--device", default="auto")
    add("--size", type=size, default=(640, 360), metavar="WxH")
    add("--noise", type=float, default=0.05, help="the film's; default 0.05")
    add("--samples", type=count, default=2048, help="the most; default 2048")
    add("--seeds", type=count, default=2, help="renders for each error; default 2")
    options = parser.parse_args()
    rows = [table_row(scene, options) for scene in options.scenes]
    print("| scene | relative error | bias | times fewer rays | times sooner |")
    print("| --- | ---: | ---: | ---: | ---: |", *rows, sep="\n")


if __name__ == "__main__":
    main()
