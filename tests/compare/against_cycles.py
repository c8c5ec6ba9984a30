"""Renders small scenes with render and with Blender's Cycles, and fails if they disagree.

    python3.11 -m venv ~/cycles-env && ~/cycles-env/bin/pip install bpy
    ~/cycles-env/bin/python tests/compare/against_cycles.py

The scenes have what Mitsuba lacks. The table shows the worst channel's mean and the worst block of
pixels, as our value against Cycles's, with its standard error.
"""

import argparse
import sys
from pathlib import Path

from agreement import RUNS, Verdict, judge_images
from command_line import compare_scenes, exit_status, parse_scene_options
from cycles_scenes import SCENES, Scene, bpy
from our_renderer import Pixels, Render

SIDE = 32
BOUNCES = 64


def scn_of(scene: Scene) -> str:
    clear = str(scene.compares_alpha).lower()
    film = [f"size = {SIDE}", f"samples = {scene.samples}", 'filter = "box"']
    film += ['precision = "float"', f"transparent = {clear}"]
    film += [f"transparent_glass = {clear}"]
    nodes = [f"film {{ {'; '.join(film)} }}", f"path {{ bounces = {BOUNCES} }}"]
    return "\n".join([*nodes, *(part.scn for part in scene.parts), ""])


def set_up_cycles(scene: Scene, threads: int) -> None:
    """Turns off everything with which Cycles trades accuracy for speed."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    output, cycles = bpy.context.scene.render, bpy.context.scene.cycles
    output.engine = "CYCLES"
    output.resolution_x = output.resolution_y = SIDE
    output.threads_mode, output.threads = "FIXED", threads
    output.image_settings.file_format = "OPEN_EXR"
    output.film_transparent = cycles.film_transparent_glass = scene.compares_alpha
    cycles.samples = scene.samples
    cycles.pixel_filter_type = "BOX"
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    for kind in ("max", "diffuse", "glossy", "transmission"):
        setattr(cycles, f"{kind}_bounces", BOUNCES)
    for part in scene.parts:
        part.build()


def run_cycles(stem: Path, seed: int) -> list[Path]:
    files = [Path(f"{stem}-cycles-{run + 1:04}.exr") for run in range(RUNS)]
    for run, file in enumerate(files):
        bpy.context.scene.cycles.seed = seed * RUNS + run
        bpy.ops.render.render()
        bpy.data.images["Render Result"].save_render(str(file))
    return files


def read_exr(file: Path, as_alpha: bool) -> Pixels:
    """Blender's rows run from the bottom up."""
    rgba = list(bpy.data.images.load(str(file)).pixels)
    channels = (3, 3, 3) if as_alpha else (0, 1, 2)
    places = [y * SIDE + x for y in reversed(range(SIDE)) for x in range(SIDE)]
    return [rgba[4 * place + channel] for place in places for channel in channels]


def compare(name: str, render: Render, folder: Path, seed: int) -> Verdict:
    scene = SCENES[name]()
    file = folder / f"{name}.scn"
    file.write_text(scn_of(scene))
    set_up_cycles(scene, render.threads)
    ours, theirs = (
        [read_exr(each, scene.compares_alpha) for each in files]
        for files in (render.write(file, RUNS, seed), run_cycles(folder / name, seed))
    )
    return judge_images(ours, theirs, SIDE, scene.allowance)


def compare_all(options: argparse.Namespace, render: Render, folder: Path) -> bool:
    print(f"Blender {bpy.app.version_string}")
    return compare_scenes(
        options.scenes, lambda name: compare(name, render, folder, options.seed)
    )


if __name__ == "__main__":
    sys.exit(exit_status(compare_all, parse_scene_options(__doc__, list(SCENES))))
