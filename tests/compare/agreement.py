"""Decides whether two noisy measurements of the same thing agree.

Each side is measured RUNS times with different seeds. The spread between the runs gives the noise,
whatever the sampler, so no tolerance is tuned to a scene.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

RUNS = 32
BLOCK_SIDE = 8
MEAN_TOLERANCE = 0.01
# In standard errors. Student's t with RUNS - 1 degrees of freedom passes this 5 times in a
# million, so a thousand honest blocks raise a false alarm once in 200 seeds.
BLOCK_LIMIT = 5.5
# Sums of floats are no better than this, even where there is no noise.
ROUNDING = 1e-5

# For each run, the mean of each block, in each channel: red, green, blue, red, and so on.
Runs = Sequence[Sequence[float]]


@dataclass(frozen=True)
class Gap:
    """How far our value is from theirs, and its standard error, both as shares of the value."""

    size: float
    noise: float

    @property
    def errors(self) -> float:
        return self.errors_beyond(0)

    def errors_beyond(self, allowance: float) -> float:
        return (abs(self.size) - allowance) / self.noise

    def __str__(self) -> str:
        return f"{self.size:+7.2%} ± {self.noise:5.2%}"


@dataclass(frozen=True)
class Verdict:
    worst_mean: Gap
    worst_block: Gap
    block_index: int
    # Where the two sides approximate one model differently, the share by which they may differ.
    allowance: float = 0

    @property
    def agrees(self) -> bool:
        block = self.worst_block
        means_agree = abs(self.worst_mean.size) <= max(MEAN_TOLERANCE, self.allowance)
        return means_agree and block.errors_beyond(self.allowance) <= BLOCK_LIMIT


def gap(ours: Sequence[float], theirs: Sequence[float]) -> Gap:
    if not all(map(math.isfinite, [*ours, *theirs])):
        return Gap(math.inf, ROUNDING)
    our_mean, their_mean = statistics.fmean(ours), statistics.fmean(theirs)
    scale = their_mean or our_mean or 1.0
    variance = sum(statistics.variance(side) / len(side) for side in (ours, theirs))
    noise = max(math.sqrt(variance) / scale, ROUNDING)
    return Gap((our_mean - their_mean) / scale, noise)


def gaps(ours: Runs, theirs: Runs) -> list[Gap]:
    return [gap(a, b) for a, b in zip(zip(*ours), zip(*theirs), strict=True)]


def channel_means(runs: Runs) -> Runs:
    return [[statistics.fmean(run[c::3]) for c in range(3)] for run in runs]


def judge(ours: Runs, theirs: Runs, allowance: float = 0) -> Verdict:
    means = gaps(channel_means(ours), channel_means(theirs))
    blocks = gaps(ours, theirs)
    worst = max(range(len(blocks)), key=lambda i: blocks[i].errors_beyond(allowance))
    worst_mean = max(means, key=lambda g: abs(g.size))
    return Verdict(worst_mean, blocks[worst], worst // 3, allowance)


def block_means(pixels: Sequence[float], width: int, side: int) -> list[float]:
    """Shrinks an RGB image, given row by row, to the means of its square blocks."""
    sums = [0.0] * (len(pixels) // side**2)
    for i, value in enumerate(pixels):
        y, x = divmod(i // 3, width)
        block = y // side * (width // side) + x // side
        sums[3 * block + i % 3] += value
    return [total / side**2 for total in sums]


def judge_images(ours: Runs, theirs: Runs, width: int, allowance: float = 0) -> Verdict:
    return judge(
        [block_means(run, width, BLOCK_SIDE) for run in ours],
        [block_means(run, width, BLOCK_SIDE) for run in theirs],
        allowance,
    )
