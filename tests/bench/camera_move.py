"""What a frame costs, beyond sampling and writing, when only the camera or one object moves.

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

from emissive_gltf import write_tori

TARGET_MILLISECONDS = 2.0
SCENE = Path(__file__).with_name("camera_move.scn")


def milliseconds(program: Path, arguments: list[str]) -> list[dict[str, float]]:
    """Each frame's times, from lines of JSON as --stats writes them."""
    done = subprocess.run([str(program), *arguments], check=True, stdout=subprocess.PIPE)
    frames = [json.loads(line)["seconds"] for line in done.stdout.splitlines()]
    return [{step: 1e3 * time for step, time in frame.items()} for frame in frames]


def overhead(frame: dict[str, float]) -> float:
    return frame["parse"] + frame["load"] + frame["build"]


def report(model: Path, change: str, frames: list[dict[str, float]]) -> float:
    """Prints a row, and gives the median overhead after the first frame."""
    later = [overhead(frame) for frame in frames[1:]]
    median = statistics.median(later)
    sampling = statistics.median(frame["render"] for frame in frames[1:])
    print(
        f"| {model.name} | {change} | {overhead(frames[0]):.0f} | {median:.2f} "
        f"| {max(later):.2f} | {sampling:.1f} |",
        flush=True,
    )
    return median


def measure(options: argparse.Namespace, model: Path, scratch: Path) -> bool:
    """Whether the camera moves meet the target."""
    file = f"file={model.resolve()}"
    common = [str(SCENE), "-q", "--stats=-", f"--device={options.device}", "-D", file]
    common += [f"--size={options.size}", f"--frames=1-{options.frames}"]
    common += [f"--output={scratch}/%04d.exr"]
    render = options.programs / "render"
    medians = [report(model, "camera", milliseconds(render, common))]
    separate = options.programs / "separate-scenes"
    if separate.exists():
        arguments = [str(SCENE), options.device, str(options.frames), file]
        frames = milliseconds(separate, arguments)
        medians.append(report(model, "camera, in separate scenes", frames))
    report(model, "a sphere", milliseconds(render, [*common, "-D", "moving=sphere"]))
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
    parser.add_argument("--device", default="auto")
    parser.add_argument("--frames", type=int, default=50)
    parser.add_argument("--size", default="512x512")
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
