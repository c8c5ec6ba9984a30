"""The scenes that are compared with Cycles, each in our language and as calls to Blender.

Every shape is flat, so both have the same geometry. Blender keeps our axes, with +Y up.
"""

import importlib
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

# Imported by name, so that the types check the same with or without the package.
bpy: Any = importlib.import_module("bpy")
mathutils: Any = importlib.import_module("mathutils")

Vector = tuple[float, float, float]
Inputs = dict[str, float | Vector]


@dataclass(frozen=True)
class Twin:
    scn: str
    build: Callable[[], Any]


@dataclass(frozen=True)
class Scene:
    parts: list[Twin]
    compares_alpha: bool = False
    samples: int = 16
    allowance: float = 0


def linked(data: Any) -> Any:
    thing = bpy.data.objects.new("part", data)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def camera(position: Vector, look_at: Vector, fov: float) -> Twin:
    def build() -> None:
        back = (mathutils.Vector(position) - mathutils.Vector(look_at)).normalized()
        right = mathutils.Vector((0, 1, 0)).cross(back).normalized()
        eye = linked(bpy.data.cameras.new("camera"))
        eye.data.angle = math.radians(fov)
        eye.location = position
        axes = mathutils.Matrix((right, back.cross(right), back)).transposed()
        eye.rotation_euler = axes.to_euler()
        bpy.context.scene.camera = eye

    view = f"position = {list(position)}; look_at = {list(look_at)}; fov = {fov}"
    return Twin(f"camera {{ {view} }}", build)


def sky(radiance: float) -> Twin:
    def build() -> None:
        world = bpy.context.scene.world = bpy.data.worlds.new("sky")
        color = world.node_tree.nodes["Background"].inputs["Color"]
        color.default_value = (radiance, radiance, radiance, 1)

    return Twin(f"environment {{ color = {radiance} }}", build)


def sun(direction: Vector, irradiance: float, angle: float) -> Twin:
    def build() -> None:
        lamp = linked(bpy.data.lights.new("sun", "SUN"))
        lamp.data.energy = irradiance
        lamp.data.angle = math.radians(angle)
        lamp.rotation_euler = mathutils.Vector(direction).to_track_quat("-Z").to_euler()

    light = f"direction = {list(direction)}; irradiance = {irradiance}; angle = {angle}"
    return Twin(f"sun {{ {light} }}", build)


def material(scn: str, inputs: Inputs) -> Twin:
    """`inputs` are those of Blender's Principled BSDF."""

    def build() -> Any:
        made = bpy.data.materials.new("material")
        sockets = made.node_tree.nodes["Principled BSDF"].inputs
        for name, value in inputs.items():
            sockets[name].default_value = (
                (*value, 1) if isinstance(value, tuple) else value
            )
        return made

    return Twin(scn, build)


def diffuse(color: Vector) -> Twin:
    inputs: Inputs = {"Base Color": color, "IOR": 1}
    return material(f"diffuse {{ color = {list(color)} }}", inputs)


def box(low: Vector, high: Vector, surface: Twin) -> Twin:
    def build() -> Any:
        bpy.ops.mesh.primitive_cube_add(size=1)
        cube = bpy.context.object
        cube.location = [(a + b) / 2 for a, b in zip(low, high)]
        cube.scale = [b - a for a, b in zip(low, high)]
        cube.data.materials.append(surface.build())
        return cube

    corners = f"min = {list(low)}; max = {list(high)}"
    return Twin(f"box {{ {corners}; material = {surface.scn} }}", build)


def floor(surface: Twin) -> Twin:
    return box((-100, -1, -100), (100, 0, 100), surface)


def catcher() -> Twin:
    def build() -> None:
        floor(diffuse((0.5, 0.5, 0.5))).build().is_shadow_catcher = True

    return Twin(floor(Twin("shadow_catcher { color = 0.5 }", build)).scn, build)


def swatch(surface: Twin) -> Scene:
    """Under a white sky, a floor shows its albedo, here from 12 to 82 degrees off its normal."""
    return Scene([camera((0, 1, 0), (0, 0, -1.07), fov=70), floor(surface), sky(1)])


def black_mirror(scn: str, inputs: Inputs) -> Scene:
    """The base is black, since Cycles dims a base on the camera's side alone and we on both."""
    ours = f"principled {{ color = 0; roughness = 0; {scn} }}"
    black: Inputs = {"Base Color": (0, 0, 0), "Roughness": 0}
    return swatch(material(ours, black | inputs))


def thin_film(thickness: float, film_ior: float, ior: float) -> Scene:
    """glTF fits the eye's response with four Gaussians, and Cycles has the CIE's table."""
    film = f"iridescence_thickness = {thickness}; iridescence_ior = {film_ior}"
    scene = black_mirror(
        f"iridescence = 1; {film}; ior = {ior}",
        {"Thin Film Thickness": thickness, "Thin Film IOR": film_ior, "IOR": ior},
    )
    return replace(scene, allowance=0.05)


def specular_color() -> Scene:
    return black_mirror(
        "specular_color = [1, 0.5, 0.1]; ior = 2",
        {"Specular Tint": (1, 0.5, 0.1), "IOR": 2},
    )


def clearcoat() -> Scene:
    red = (0.7, 0.2, 0.1)
    ours = f"principled {{ color = {list(red)}; specular = 0; clearcoat = 0.8 }}"
    coat: Inputs = {"Coat Weight": 0.8, "Coat Roughness": 0}
    return swatch(material(ours, {"Base Color": red, "IOR": 1, **coat}))


def product_shot(*things: Twin) -> Scene:
    view = camera((1, 3, 5), (0.3, 0.3, 0), fov=35)
    lights = [sky(0.5), sun((1, -1.5, 0.3), 2, angle=20)]
    return Scene([view, *lights, *things], compares_alpha=True, samples=64)


def shadow_catcher() -> Scene:
    """The table is grey, since Cycles averages three ratios and we take one of luminances."""
    grey = diffuse((0.4, 0.4, 0.4))
    leg = box((-0.7, 0, -0.3), (-0.1, 1, 0.3), grey)
    top = box((-1.2, 1, -0.8), (0.4, 1.1, 0.8), grey)
    return product_shot(catcher(), leg, top)


def transparent_glass() -> Scene:
    glass = material(
        "glass { ior = 1.5 }",
        {"Base Color": (1, 1, 1), "Roughness": 0, "Transmission Weight": 1},
    )
    return product_shot(box((-1, -0.5, -0.1), (1.5, 1.2, 0.1), glass))


SCENES: dict[str, Callable[[], Scene]] = {
    "thin_film": lambda: thin_film(400, film_ior=1.3, ior=1.5),
    "dense_thin_film": lambda: thin_film(250, film_ior=1.8, ior=1.33),
    "specular_color": specular_color,
    "clearcoat": clearcoat,
    "shadow_catcher": shadow_catcher,
    "transparent_glass": transparent_glass,
}
