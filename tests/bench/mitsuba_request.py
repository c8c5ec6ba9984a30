"""Asks measure_mitsuba.py for Mitsuba's rows, and keeps those of its fastest variant."""

import importlib.util
import json
import pickle
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from measuring import Row, Trial, say

# For each device. The compiled ones come first, as the first that works measures the error, and the
# scalar one would call into Python for each camera ray.
VARIANTS = {
    "cuda": ["cuda_rgb", "cuda_ad_rgb"],
    "cpu": ["llvm_rgb", "llvm_ad_rgb", "scalar_rgb"],
}


@dataclass(frozen=True)
class Request:
    trial: Trial
    folder: Path  # holds scene.json and the files that it names
    splats: bool
    time_limit: float
    variant: str = ""

    @property
    def results(self) -> Path:
        return self.folder / f"{self.variant}.json"


def installed_variants(device: str) -> list[str]:
    if not importlib.util.find_spec("mitsuba"):
        return []
    present = importlib.import_module("mitsuba").variants()
    return [variant for variant in VARIANTS[device] if variant in present]


def variant_rows(request: Request) -> list[Row]:
    say(f"{request.trial.name}: mitsuba, {request.variant}, loading")
    request.results.touch()
    command = [sys.executable, str(Path(__file__).with_name("measure_mitsuba.py"))]
    failures = []
    try:
        subprocess.run(
            command,
            input=pickle.dumps(request),
            stdout=sys.stderr,
            timeout=request.time_limit,
            check=True,
        )
    except subprocess.CalledProcessError as error:
        failures = [f"{request.variant} exited with status {error.returncode}"]
    except subprocess.TimeoutExpired:
        failures = [f"{request.variant} took over {request.time_limit:g} s"]
    rows = [json.loads(line) for line in request.results.read_text().splitlines()]
    return rows + [{"renderer": "mitsuba", "failed": why} for why in failures]


def mitsuba_rows(request: Request, variants: list[str]) -> list[Row]:
    """The variants share one estimator, so one of them measures the error for all."""
    best: dict[str, Row] = {}
    others: list[Row] = []
    for variant in variants:
        trial = replace(request.trial, seeds=0) if best else request.trial
        for row in variant_rows(replace(request, trial=trial, variant=variant)):
            if "skipped" in row:
                return [row]
            if "failed" in row:
                others.append(row)
                continue
            kept = best.setdefault(row["renderer"], row | {"variant_seconds": {}})
            kept["variant_seconds"][variant] = row["seconds"]
            if row["seconds"] < kept["seconds"]:
                kept |= row
    return [*best.values(), *others]
