"""Measures the speed and the error of render on some scenes, and of other renderers.

Mitsuba 3, if it is installed, is given each .xml file, and each .scn translated. A pbrt-v4 on the
PATH is given each .pbrt file.

Prints Markdown tables. Error is relative MSE against the renderer's own converged image, at a
quarter of the width and height. Efficiency is 1 / (rendering time x error). The exit status is 1 if
a measurement failed.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure_ours import Ours
from measure_pbrt import Pbrt
from measuring import Row, Size, Trial, say
from mitsuba_request import Request, installed_variants, mitsuba_rows
from scene_files import find_scenes, format_of
from tables import report

REFERENCE_FACTOR = 8
LEAST_REFERENCE_SAMPLES = 512
# Two more go to the reference, and measure_mitsuba.py has room for 64.
MOST_SEEDS = 62


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def size(text: str) -> Size:
    width, height = map(count, text.split("x"))
    return width, height


def option_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="holds the scenes; or a scene, as are then the rest")
    add("names", nargs="*", metavar="SCENE", help="all of the folder's by default")
    add(
        "--programs",
        type=Path,
        default="build",
        metavar="DIR",
        help="holds render, export-scene and exr-texels",
    )
    add("--device", choices=["cuda", "cpu"], help="default: the one that render picks")
    add("--threads", type=count, default=len(os.sched_getaffinity(0)), metavar="N")
    add("--samples", type=count, metavar="N", help="overrides each scene's")
    add("--size", type=size, metavar="WxH", help="overrides each scene's")
    add(
        "--repeats",
        type=count,
        default=3,
        metavar="N",
        help="the most runs of which a time is the least; default 3",
    )
    add(
        "--seeds",
        type=int,
        default=4,
        metavar="N",
        help="images whose errors are averaged; default 4, and 0 measures only time",
    )
    add(
        "--reference-samples",
        type=count,
        metavar="N",
        help=f"default: {REFERENCE_FACTOR} times the samples, at least {LEAST_REFERENCE_SAMPLES}",
    )
    add(
        "--cache",
        type=Path,
        metavar="DIR",
        help="keeps converged images for later runs; empty it when an include or asset changes",
    )
    add(
        "--json",
        type=Path,
        metavar="FILE",
        help="gets each row as a line, once it is known",
    )
    add(
        "--scaling",
        action="store_true",
        help="also times one core against all physical cores",
    )
    add("--no-mitsuba", action="store_true", help="leaves Mitsuba out")
    add("--no-pbrt", action="store_true", help="leaves pbrt out")
    add(
        "--variant",
        action="append",
        metavar="NAME",
        help="Mitsuba's; default: the fastest",
    )
    add(
        "--splat",
        action="store_true",
        help="also measures Mitsuba with its own Gaussian filter",
    )
    add(
        "--time-limit",
        type=float,
        default=3600,
        metavar="SECONDS",
        help="for one variant of Mitsuba on one scene, or one run of pbrt",
    )
    return parser


def picked_device(programs: Path) -> str:
    command = [str(programs / "render"), "-", "-q", "-s1", "--size=1x1", "--stats=-"]
    with tempfile.TemporaryDirectory() as scratch:
        command += [f"--output={scratch}/image.exr"]
        stats = subprocess.check_output(command, input=b"environment { }")
    return "cpu" if json.loads(stats)["device"] == "cpu" else "cuda"


def parse_options() -> argparse.Namespace:
    parser = option_parser()
    options = parser.parse_intermixed_args()
    options.programs = options.programs.absolute()
    options.scenes = find_scenes(options.folder, options.names)
    options.pbrt = None if options.no_pbrt else shutil.which("pbrt")
    programs = [
        options.programs / name for name in ("render", "export-scene", "exr-texels")
    ]
    for file in (*options.scenes.values(), *programs):
        if not file.is_file():
            parser.error(f"there is no {file}")
    if not options.scenes:
        parser.error(f"there are no scenes in {options.folder}")
    if not 0 <= options.seeds <= MOST_SEEDS:
        parser.error(f"--seeds takes 0 to {MOST_SEEDS}")
    if options.reference_samples == 1:
        parser.error("--reference-samples takes at least 2")
    options.device = options.device or picked_device(options.programs)
    if options.scaling and options.device != "cpu":
        parser.error("--scaling needs --device cpu")
    return options


def why_only_timed(settings: Row) -> str:
    if settings["integrator"] != "path":
        return f"only timed, as its integrator is `{settings['integrator']}`"
    for feature in ("bins", "noise", "denoise", "transparent"):
        if settings[feature]:
            return f"only timed, as its film has `{feature}`"
    return ""


def plan(options: argparse.Namespace, name: str, settings: Row, scratch: Path) -> Trial:
    samples = options.samples or settings["samples"]
    enough = max(REFERENCE_FACTOR * samples, LEAST_REFERENCE_SAMPLES)
    return Trial(
        name=name,
        scene=options.scenes[name].absolute(),
        size=(settings["width"], settings["height"]),
        samples=samples,
        reference_samples=options.reference_samples or enough,
        seeds=0 if why_only_timed(settings) else options.seeds,
        repeats=options.repeats,
        threads=options.threads,
        cache=options.cache or scratch,
    )


def export(programs: Path, scene: Path, size: Size | None, *folder: Path) -> bytes:
    sides = map(str, size or (0, 0))
    return subprocess.check_output([programs / "export-scene", scene, *sides, *folder])


def pbrt_rows(options: argparse.Namespace, trial: Trial, scratch: Path) -> list[Row]:
    if not options.pbrt:
        return []
    own_size = trial.size
    if options.size:
        settings = json.loads(export(options.programs, trial.scene, None))
        own_size = settings["width"], settings["height"]
    pbrt = Pbrt(
        os.path.abspath(options.pbrt),
        options.programs,
        options.device,
        scratch,
        trial,
        own_size,
        options.time_limit,
    )
    return [pbrt.measure()]


def scene_rows(
    options: argparse.Namespace, name: str, variants: list[str], scratch: Path
) -> Iterator[Row]:
    say(f"{name}: render")
    scene = options.scenes[name].absolute()
    folder = [scratch] if variants and format_of(scene) == "scn" else []
    exported = export(options.programs, scene, options.size, *folder)
    (scratch / "scene.json").write_bytes(exported)
    settings = json.loads(exported)
    trial = plan(options, name, settings, scratch)
    ours = Ours(options.programs, options.device, scratch, trial)
    if reason := why_only_timed(settings):
        yield ours.measure() | {"notes": [reason]}
    elif format_of(scene) == "pbrt":
        yield ours.measure()
        yield from pbrt_rows(options, trial, scratch)
    else:
        yield ours.measure()
        request = Request(trial, scratch, options.splat, options.time_limit)
        yield from mitsuba_rows(request, variants)
    if options.scaling:
        say(f"{name}: render, scaling")
        yield ours.measure_scaling()


def guarded_rows(
    options: argparse.Namespace, name: str, variants: list[str]
) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            yield from scene_rows(options, name, variants, Path(scratch))
        except subprocess.CalledProcessError as error:
            why = f"{Path(error.cmd[0]).name} exited with status {error.returncode}"
            yield {"renderer": "render", "failed": why}
        except (OSError, ValueError) as error:
            yield {"renderer": "render", "failed": str(error)}


def record(row: Row, file: Path | None) -> None:
    if "seconds" in row:
        error = f", error {row['error']:.3g}" if "error" in row else ""
        say(f"{row['scene']}: {row['renderer']} took {row['seconds']:.3g} s{error}")
    if file:
        with file.open("a") as stream:
            print(json.dumps(row), file=stream)


def run(options: argparse.Namespace) -> list[Row]:
    if options.cache:
        options.cache.mkdir(parents=True, exist_ok=True)
    if options.json:
        options.json.parent.mkdir(parents=True, exist_ok=True)
        options.json.touch()
    variants = (
        []
        if options.no_mitsuba
        else options.variant or installed_variants(options.device)
    )
    formats = set(map(format_of, options.scenes.values()))
    if "pbrt" in formats and not options.pbrt and not options.no_pbrt:
        say("there is no pbrt on the PATH, so render is measured alone on its scenes")
    if formats != {"pbrt"} and not variants and not options.no_mitsuba:
        say(
            f"{sys.executable} has no Mitsuba 3 for this device, so render is measured alone"
        )
    rows = []
    for name in options.scenes:
        for row in guarded_rows(options, name, variants):
            rows.append({"scene": name, "device": options.device} | row)
            record(rows[-1], options.json)
    return rows


def main() -> int:
    try:
        rows = run(parse_options())
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    print(report(rows))
    return int(any("failed" in row for row in rows))


if __name__ == "__main__":
    sys.exit(main())
