"""The whole job of a dataset: from models' files to 24 PNGs of each.

    python3 tests/bench/dataset.py [--denoise] MODEL ...
    python3 tests/bench/dataset.py [--denoise] --each MODEL.glb ...

The first form renders the models as one list of jobs, and gives the share of the wall time that the
device samples. The second gives each model's seconds: in a process of its own, and as one of a list
of copies whose bytes differ, so that each is read and built afresh.
"""

import argparse
import json
import statistics
import struct
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

SCENE = Path(__file__).with_name("dataset.scn")
COPIES = 24


class Run(NamedTuple):
    """A process's wall time, and its frames' lines of --stats."""

    seconds: float
    frames: list[dict[str, Any]]

    def sampling(self) -> float:
        return float(sum(frame["seconds"]["render"] for frame in self.frames))


def run(options: argparse.Namespace, arguments: list[str], jobs: str = "") -> Run:
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "jobs.jsonl")
        listing.write_text(jobs)
        command = [
            options.render,
            str(SCENE),
            "--frames=1-24",
            "--stats=-",
            "-q",
            *arguments,
        ]
        command += [
            f"--device={options.device}",
            f"-Ddenoise={json.dumps(options.denoise)}",
        ]
        command += [f"--jobs={listing}"] if jobs else []
        command += ["-o", f"{folder}/{{job}}/%04d.png"]
        started = time.perf_counter()
        done = subprocess.run(command, check=True, stdout=subprocess.PIPE)
        seconds = time.perf_counter() - started
    return Run(seconds, [json.loads(line) for line in done.stdout.splitlines()])


def run_list(options: argparse.Namespace, models: list[Path]) -> Run:
    lines = [json.dumps({"file": str(model.resolve())}) + "\n" for model in models]
    return run(options, [], "".join(lines))


def padded_glb(glb: bytes, spaces: int) -> bytes:
    """The same model, with spaces after its JSON."""
    (length,) = struct.unpack_from("<I", glb, 12)
    lengths = struct.pack("<II", len(glb) + spaces, length + spaces)
    return (
        glb[:8] + lengths + glb[16 : 20 + length] + b" " * spaces + glb[20 + length :]
    )


def measure_model(options: argparse.Namespace, model: Path) -> None:
    alone = run(options, [f"-Dfile={model.resolve()}"])
    with tempfile.TemporaryDirectory() as folder:
        copies = [Path(folder, f"{i}.glb") for i in range(COPIES)]
        for i, copy in enumerate(copies):
            copy.write_bytes(padded_glb(model.read_bytes(), 4 * i))
        listed = run_list(options, copies)
    print(
        f"{model.stem}: {alone.seconds:.3f} s alone, {alone.sampling():.3f} of it sampling; "
        f"{listed.seconds / COPIES:.3f} s in a list, {listed.sampling() / COPIES:.3f} sampling"
    )


def measure_list(options: argparse.Namespace) -> None:
    listed = run_list(options, options.models)
    print(
        f"{len(options.models)} models in {listed.seconds:.2f} s, of which sampling is "
        f"{listed.sampling():.2f} s, or {100 * listed.sampling() / listed.seconds:.1f}%"
    )
    for name, is_first in (("first frames", True), ("later frames", False)):
        times = [
            frame["seconds"]
            for frame in listed.frames
            if (frame["frame"] == 1) == is_first
        ]
        means = {step: statistics.mean(t[step] for t in times) for step in times[0]}
        print(
            f"{name}, mean ms:",
            ", ".join(f"{k} {1e3 * v:.1f}" for k, v in means.items()),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--each", action="store_true")
    parser.add_argument("--denoise", action="store_true")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--render", default="build/render")
    options = parser.parse_args()
    if options.each:
        for model in options.models:
            measure_model(options, model)
    else:
        measure_list(options)


if __name__ == "__main__":
    main()
