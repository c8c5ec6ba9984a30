"""Renders a folder of models into NeRF datasets: PNGs and a transforms.json for each."""

import argparse
import sys
from pathlib import Path

import render

SCENE = Path(__file__).with_name("nerf.scn")
SUFFIXES = {".glb", ".gltf", ".obj", ".ply", ".stl", ".fbx", ".dae", ".3mf"}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("models", type=Path)
parser.add_argument("out", type=Path)
parser.add_argument("--views", type=int)
parser.add_argument("--size", type=int)
args = parser.parse_args()

files = sorted(f for f in args.models.iterdir() if f.suffix.lower() in SUFFIXES)
jobs = ({"scene": SCENE, "params": {"file": f, "count": args.views}} for f in files)
status = 0

with render.Renderer() as renderer:
    results = renderer.render_many(jobs, size=args.size)
    for file in files:
        try:
            images = next(results)
        except render.SceneError as error:  # A damaged model costs only itself.
            print(error, file=sys.stderr)
            status = 1
            continue
        folder = args.out / file.name
        images.save(folder / "{view}.png", folder / "transforms.json")
        print(folder)

sys.exit(status)
