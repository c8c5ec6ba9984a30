"""How time and error are measured. Every renderer goes through these functions."""

import hashlib
import importlib
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

# Imported by name, so that the types check the same with or without the package.
np: Any = importlib.import_module("numpy")

Size = tuple[int, int]
Row = dict[str, Any]  # one renderer's figures for one scene, as --json writes them
Image = Any  # an array by row, column and channel
Renderer = Callable[[int, int], Image]  # from samples and a seed
T = TypeVar("T")

# Added to the squared reference, so that black pixels do not decide the relative error.
DARK = 0.01
# No run starts after this much waiting: long ones vary little.
PATIENCE_SECONDS = 2.5


@dataclass(frozen=True)
class Trial:
    """What to measure of one scene."""

    name: str
    scene: Path
    size: Size
    samples: int
    reference_samples: int
    seeds: int  # 0 leaves the error out
    repeats: int
    threads: int
    cache: Path

    @property
    def paths(self) -> int:
        return self.size[0] * self.size[1] * self.samples

    @property
    def quarter_size(self) -> Size:
        return max(self.size[0] // 4, 1), max(self.size[1] // 4, 1)


def say(message: str) -> None:
    print(f"{time.strftime('%X')} {message}", file=sys.stderr, flush=True)


def read_exr(programs: Path, file: Path, size: Size) -> Image:
    texels = subprocess.check_output([programs / "exr-texels", file])
    return np.frombuffer(texels, np.float32).reshape(size[1], size[0], 4)[..., :3]


def fastest(run: Callable[[], T], seconds: Callable[[T], float], repeats: int) -> T:
    started = time.monotonic()
    runs = [run()]
    while len(runs) < repeats and time.monotonic() - started < PATIENCE_SECONDS:
        runs.append(run())
    return min(runs, key=seconds)


def reference_halves(trial: Trial, name: str, render: Renderer) -> tuple[Any, int]:
    """Two independent images whose mean is the converged one, and their samples together."""
    text = hashlib.sha256(trial.scene.read_bytes()).hexdigest()[:12]
    width, height = trial.quarter_size
    file = trial.cache / f"{trial.scene.stem}-{text}-{width}x{height}-{name}.npz"
    if file.exists():
        with np.load(file) as kept:
            if kept["samples"] >= trial.reference_samples:
                return kept["halves"], int(kept["samples"])
    halves = np.array([render(trial.reference_samples // 2, seed) for seed in (0, 1)])
    np.savez(file, halves=halves, samples=trial.reference_samples)
    return halves, trial.reference_samples


def measure_error(trial: Trial, name: str, render: Renderer) -> Row:
    """An image's squared distance from the reference includes the reference's own variance.

    With halves a and b, that variance is what ((a - b) / 2)^2 is on average, so it is subtracted.
    """
    halves, reference_samples = reference_halves(trial, name, render)
    a, b = halves.astype(np.float64)
    reference = (a + b) / 2

    def relative_mse(image: Image) -> float:
        return float(np.mean((image - reference) ** 2 / (reference**2 + DARK)))

    reference_error = relative_mse(a)
    images = (render(trial.samples, 2 + seed) for seed in range(trial.seeds))
    errors = [relative_mse(image) - reference_error for image in images]
    return {
        "error": max(float(np.mean(errors)), 0),
        "errors": errors,
        "reference_error": reference_error,
        "reference_samples": reference_samples,
        "mean": float(reference.mean()),
    }
