"""Measures rendering from Python: small views into a tensor, and a new mesh at each call.

Every figure covers all that a training loop would do: making the nodes, handing them
over, building, sampling, and taking the tensor. Each tensor is checked against the
same layer read through NumPy. Without torch, the arrays are taken with NumPy.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import render

try:
    import torch
except ImportError:
    torch = None

LIGHTS = [render.environment(color=0.5), render.sun(direction=[-1, -2, -1], angle=5)]
MATERIAL = render.principled(color=[0.8, 0.3, 0.2], roughness=0.4)
SETTINGS: dict[str, Any] = {"size": 128, "samples": 4}
# A torus of this many quads each way has 5,000 triangles.
SIDE = 50
STEPS = ("nodes", "render", "tensor", "free")


class Timing(NamedTuple):
    alone: float  # the median seconds of a call to `render`, with all its steps
    many: float  # the mean seconds of an item of `render_many`
    steps: dict[str, float]
    images: render.Images


def torus_faces() -> NDArray[Any]:
    a = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)
    b, d = np.roll(a, -1, axis=1), np.roll(a, -1, axis=0)
    c = np.roll(b, -1, axis=0)
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def torus_positions(phase: float) -> NDArray[np.float32]:
    u, v = np.mgrid[:SIDE, :SIDE] * (2 * np.pi / SIDE)
    tube = 0.4 + 0.05 * np.sin(5 * u + phase)
    ring = 1 + tube * np.cos(v)
    points = np.stack([ring * np.cos(u), tube * np.sin(v), ring * np.sin(u)], axis=-1)
    return points.reshape(-1, 3).astype(np.float32)


def random_poses(count: int, random: np.random.Generator) -> NDArray[np.float32]:
    back = random.normal(size=(count, 3))
    back /= np.linalg.norm(back, axis=1, keepdims=True)
    right = np.cross([0, 1, 0], back)
    right /= np.linalg.norm(right, axis=1, keepdims=True)
    poses = np.tile(np.eye(4, dtype=np.float32), (count, 1, 1))
    poses[:, :3] = np.stack([right, np.cross(back, right), back, 4 * back], axis=-1)
    return poses


def take(images: render.Images) -> Any:
    return torch.from_dlpack(images["rgba"]) if torch else np.asarray(images["rgba"])


def check(images: render.Images) -> str:
    taken, array = take(images), np.asarray(images["rgba"])
    if not np.array_equal(taken.cpu().numpy() if torch else taken, array):
        raise SystemExit("the tensor differs from the array")
    if not array[..., :3].std(axis=(1, 2)).min() > 0.01:
        raise SystemExit("a view is blank")
    if torch and str(taken.device) != images["rgba"].device:
        raise SystemExit(f"the tensor is on {taken.device}")
    return f"{list(array.shape)} on {images['rgba'].device}, checked"


def measure(
    renderer: render.Renderer, scene: Callable[[int], render.Scene], calls: int
) -> Timing:
    marks = []
    for i in range(calls + 2):
        start = time.perf_counter()
        nodes = scene(i)
        made = time.perf_counter()
        latest = renderer.render(nodes, **SETTINGS)
        rendered = time.perf_counter()
        take(latest)
        taken = time.perf_counter()
        images = latest  # This frees the last call's.
        marks.append([start, made, rendered, taken, time.perf_counter()])
    times = np.array(marks[2:])
    steps = dict(zip(STEPS, np.median(np.diff(times), axis=0), strict=True))
    ends = []
    for each in renderer.render_many(
        map(scene, range(calls + 2, 2 * calls + 7)), **SETTINGS
    ):
        take(each)
        ends.append(time.perf_counter())
    alone = float(np.median(times[:, -1] - times[:, 0]))
    return Timing(alone, (ends[-1] - ends[-1 - calls]) / calls, steps, images)


def milliseconds(seconds: dict[str, float]) -> str:
    return ", ".join(f"{name} {1e3 * value:.2f}" for name, value in seconds.items())


def report(name: str, timing: Timing, figure: Callable[[float], str]) -> None:
    print(
        f"{name}: {figure(timing.alone)}; with render_many, {figure(timing.many)}; "
        f"{check(timing.images)}\n"
        f"  median ms: {milliseconds(timing.steps)}\n"
        f"  the library's, in the last call: {milliseconds(timing.images.stats['seconds'])}"
    )


def measure_views(renderer: render.Renderer, views: int, calls: int) -> None:
    random = np.random.default_rng(1)
    poses = [random_poses(views, random) for _ in range(2 * calls + 7)]
    mesh = render.mesh(
        positions=torus_positions(0),
        faces=torus_faces(),
        smooth=True,
        material=MATERIAL,
    )

    def scene(i: int) -> render.Scene:
        return [
            LIGHTS,
            mesh,
            render.views(*[render.camera(matrix=p) for p in poses[i]]),
        ]

    timing = measure(renderer, scene, calls)
    report(f"{views} views a call", timing, lambda t: f"{views / t:,.0f} views/s")


def measure_meshes(renderer: render.Renderer, calls: int) -> None:
    faces = torus_faces()
    positions = [torus_positions(0.01 * (i + 1)) for i in range(2 * calls + 7)]
    camera = render.camera(position=[0, 2.5, 3.5])

    def scene(i: int) -> render.Scene:
        mesh = render.mesh(
            positions=positions[i], faces=faces, smooth=True, material=MATERIAL
        )
        return [LIGHTS, camera, mesh]

    timing = measure(renderer, scene, calls)
    report(
        f"a new mesh of {len(faces)} triangles", timing, lambda t: f"{1e3 * t:.2f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--views", type=int, nargs="+", default=[64, 256, 1024])
    parser.add_argument(
        "--calls", type=int, default=10, help="for each number of views"
    )
    parser.add_argument("--meshes", type=int, default=100)
    arguments = parser.parse_args()
    with render.Renderer(arguments.device) as renderer:
        for views in arguments.views:
            measure_views(renderer, views, arguments.calls)
        measure_meshes(renderer, arguments.meshes)


if __name__ == "__main__":
    main()
