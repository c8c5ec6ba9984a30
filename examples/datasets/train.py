"""Teaches a small network to see surface normals, on scenes that are made as it learns.

On a card, the pictures go from the renderer to the network without touching the host.
"""

import argparse
from collections.abc import Iterator

import numpy as np
import torch
from torch import nn

import render

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=300)
args = parser.parse_args()

random = np.random.default_rng(0)
torch.manual_seed(0)


def scenes() -> Iterator[render.Scene]:
    """Each is one batch: a few shapes under coloured lights, from eight sides."""
    film = render.film(size=48, samples=4, aovs=["surface_normal"], transparent=True)
    lights = [
        render.whitted(),  # Takes every light at every hit, so there is no noise.
        render.sun(direction=[2, 1, -2], irradiance=[3, 0, 0]),
        render.sun(direction=[0, -2, -2], irradiance=[0, 3, 0]),
        render.sun(direction=[-2, 1, -2], irradiance=[0, 0, 3]),
    ]
    while True:
        shapes = [
            render.instance(
                of=shape,
                scale=random.uniform(0.3, 0.8, 3),
                rotate=random.uniform(0, 360, 3),
                translate=random.uniform(-1, 1, 3),
                material=render.diffuse(color=random.uniform(0.6, 0.9)),
            )
            for shape in [render.sphere(), render.box()] * 3
        ]
        eyes = random.uniform([-2, 0, 4], [2, 2, 5], (8, 3))
        yield [
            film,
            lights,
            shapes,
            render.views(render.camera(position=e) for e in eyes),
        ]


with render.Renderer() as renderer:
    network = nn.Sequential(
        *(nn.Conv2d(4, 24, 5, padding=2), nn.ReLU()),
        *(nn.Conv2d(24, 24, 3, padding=3, dilation=3), nn.ReLU()),
        nn.Conv2d(24, 3, 1),
    )
    optimizer = torch.optim.Adam(network.parameters(), lr=0.01)

    for step, images in zip(range(args.steps), renderer.render_many(scenes())):
        # From [views, height, width, channels] to torch's [batch, channels, height, width].
        rgba = torch.from_dlpack(images["rgba"]).permute(0, 3, 1, 2)
        normal = torch.from_dlpack(images["surface_normal"]).permute(0, 3, 1, 2)
        loss = nn.functional.mse_loss(network.to(rgba.device)(rgba), normal)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if step % 20 == 0 or step == args.steps - 1:
            print(f"step {step}: loss {loss.item():.4f}")
