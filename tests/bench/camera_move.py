"""What a frame costs, beyond sampling and writing, when only the camera or one object moves.

    make build/render build/separate-scenes
    python3 tests/bench/camera_move.py [--device cuda] [MODEL ...]

Without models it writes three of its own, each a glTF of a million triangles with an emissive
texture. It exits with 1 if a camera move's median is not under the target.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from emissive_gltf import write_tori

TARGET_MILLISECONDS = 2.0
SCENE = Path(__file__).with_name("camera_move.scn")


class Times(NamedTuple):
    """One frame's, in milliseconds."""

    overhead: float
    sampling: float


def frame_times(line: bytes) -> Times:
    """From a line of --stats, or of separate-scenes, which also times the library's calls."""
    stats = json.loads(line)
    seconds = stats["seconds"]
    if "calls" in stats:
        overhead = stats["calls"] - seconds["render"] - seconds["write"]
    else:
        overhead = seconds["parse"] + seconds["load"] + seconds["build"]
    return Times(1e3 * overhead, 1e3 * seconds["render"])


def report(model: Path, change: str, command: list[str]) -> float:
    """Runs the command and prints a row. Gives the median overhead after the first frame."""
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE)
    first, *later = map(frame_times, done.stdout.splitlines())
    median = statistics.median(frame.overhead for frame in later)
    worst = max(frame.overhead for frame in later)
    sampling = statistics.median(frame.sampling for frame in later)
    print(
        f"| {model.name} | {change} | {first.overhead:.0f} | {median:.2f} "
        f"| {worst:.2f} | {sampling:.1f} |",
        flush=True,
    )
    return median


def measure(options: argparse.Namespace, model: Path, scratch: Path) -> bool:
    """Whether the camera moves meet the target."""
    animation = [str(options.programs / "render"), str(SCENE), "-q", "--stats=-"]
    animation += [f"--device={options.device}", "-D", f"file={model.resolve()}"]
    animation += [f"--size={options.side}x{options.side}"]
    animation += [f"--output={scratch}/%04d.exr"]
    separate = [
        str(options.programs / "separate-scenes"),
        str(SCENE),
        str(model.resolve()),
    ]
    separate += [options.device, str(options.side), str(options.frames)]
    medians = [
        report(model, "the camera", [*animation, f"--frames=1-{options.frames}"]),
        report(model, "the camera, in separate scenes", separate),
    ]
    # Few frames, since each may rebuild the grid of a million triangles.
    report(model, "a sphere", [*animation, "--frames=1-4", "-D", "moving=sphere"])
    return max(medians) < TARGET_MILLISECONDS


def write_models(folder: Path) -> list[Path]:
    return [
        write_tori(folder / "one_node.gltf", nodes=1, meshes=1),
        write_tori(folder / "many_nodes.gltf", nodes=5000, meshes=5000),
        write_tori(folder / "many_instances.gltf", nodes=20000, meshes=500),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("models", nargs="*", type=Path, metavar="MODEL")
    parser.add_argument("--programs", type=Path, default=Path("build"))
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")
    parser.add_argument("--frames", type=int, default=50)
    parser.add_argument("--side", type=int, default=512, help="of the image, in pixels")
    options = parser.parse_args()
    if options.frames < 2:
        parser.error("--frames must be at least 2")
    print("| model | what moves | first frame, ms | later: median | worst | sampling |")
    print("| --- | --- | ---: | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        models = options.models or write_models(scratch)
        results = [measure(options, model, scratch) for model in models]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
