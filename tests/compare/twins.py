"""The parts of a scene, each in our language and as a Mitsuba plugin.

Arguments mean what they do in scn(5). Every conversion to Mitsuba's conventions is here.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from renderers import Plugin, mi

Vector = tuple[float, float, float]
Color = float | Vector


@dataclass(frozen=True)
class Twin:
    scn: str
    mitsuba: Plugin


Paint = Color | Twin


def scn_value(value: object) -> str:
    match value:
        case Twin():
            return value.scn
        case bool():
            return str(value).lower()
        case str() | Path():
            return f'"{value}"'
        case tuple():
            return str(list(value))
    return str(value)


def node(kind: str, /, **properties: object) -> str:
    settings = [f"{k} = {scn_value(v)}" for k, v in properties.items() if v is not None]
    return f"{kind} {{ {'; '.join(settings)} }}"


def plugin(kind: str, /, **properties: object) -> Plugin:
    return {"type": kind} | {k: v for k, v in properties.items() if v is not None}


def rgb(paint: Paint) -> Plugin:
    if isinstance(paint, Twin):
        return paint.mitsuba
    return plugin("rgb", value=list(paint) if isinstance(paint, tuple) else paint)


def transform() -> Any:
    return mi.ScalarTransform4f()


def aimed(origin: Vector, direction: Any) -> Any:
    """Moves to `origin` and turns +Z to `direction`, with any roll."""
    forward = mi.ScalarVector3f(direction)
    target = mi.ScalarPoint3f(origin) + forward
    return transform().look_at(origin, target, [0.6, 0.1, 0.8])


# Cameras


def perspective(position: Vector, look_at: Vector, fov: float) -> Twin:
    pose = transform().look_at(position, look_at, [0, 1, 0])
    return Twin(
        node("camera", position=position, look_at=look_at, fov=fov),
        plugin("perspective", to_world=pose, fov=fov, fov_axis="y", near_clip=1e-4),
    )


def thin_lens(camera: Twin, aperture: float, focus: float) -> Twin:
    lens = plugin("thinlens", aperture_radius=aperture, focus_distance=focus)
    return Twin(extended(camera, aperture=aperture, focus=focus), camera.mitsuba | lens)


def orthographic(position: Vector, look_at: Vector, height: float) -> Twin:
    pose = transform().look_at(position, look_at, [0, 1, 0])
    view = Twin(node("camera", position=position, look_at=look_at), {})
    return Twin(
        extended(view, projection="orthographic", height=height),
        plugin("orthographic", to_world=pose.scale([height / 2, height / 2, 1])),
    )


def immersed(camera: Twin, fog: Twin) -> Twin:
    return Twin(extended(camera, medium=fog), camera.mitsuba | {"medium": fog.mitsuba})


def extended(part: Twin, **properties: object) -> str:
    """The part's node with more properties."""
    return part.scn.removesuffix("}") + node("", **properties).removeprefix(" { ")


# Textures


def image(
    file: Path,
    is_color: bool = True,
    scale: float = 1,
    wrap: str = "repeat",
    nearest: bool = False,
) -> Twin:
    # Mitsuba's v runs down an image.
    to_uv = transform().translate([0, 1, 0]).scale([scale, -scale, 1])
    ours, theirs = ("nearest", "nearest") if nearest else ("linear", "bilinear")
    lookup = {"to_uv": to_uv, "wrap_mode": wrap, "filter_type": theirs}
    return Twin(
        node("image", file=file, scale=(scale, scale), wrap=wrap, filter=ours),
        plugin("bitmap", filename=str(file), raw=not is_color, **lookup),
    )


def checker(a: Color, b: Color, scale: float) -> Twin:
    # Mitsuba has two squares to a unit.
    to_uv = transform().scale([scale / 2, scale / 2, 1])
    return Twin(
        node("checker", a=a, b=b, scale=scale),
        plugin("checkerboard", color0=rgb(a), color1=rgb(b), to_uv=to_uv),
    )


# Materials


def microfacets(kind: str, roughness: float, **properties: object) -> Plugin:
    if roughness == 0:
        return plugin(kind, **properties)
    return plugin("rough" + kind, distribution="ggx", alpha=roughness**2, **properties)


def two_sided(bsdf: Plugin) -> Plugin:
    return plugin("twosided", bsdf=bsdf)


def diffuse(color: Paint) -> Twin:
    bsdf = plugin("diffuse", reflectance=rgb(color))
    return Twin(node("diffuse", color=color), two_sided(bsdf))


def metal(eta: Color, k: Color, roughness: float = 0) -> Twin:
    bsdf = microfacets("conductor", roughness, eta=rgb(eta), k=rgb(k))
    return Twin(node("metal", eta=eta, k=k, roughness=roughness), two_sided(bsdf))


def brushed_metal(eta: Color, k: Color, roughness: float, anisotropy: float) -> Twin:
    alpha = roughness**2
    alphas = {"alpha_u": alpha + (1 - alpha) * anisotropy**2, "alpha_v": alpha}
    bsdf = plugin(
        "roughconductor", distribution="ggx", eta=rgb(eta), k=rgb(k), **alphas
    )
    ours = extended(metal(eta, k, roughness), anisotropy=anisotropy)
    return Twin(ours, two_sided(bsdf))


def schlick_metal(kind: str, color: Color, roughness: float) -> Twin:
    """Our `metal` or `principled`. Of Mitsuba's materials, only the latter has Schlick's rule."""
    metallic = 1 if kind == "principled" else None
    bsdf = plugin(
        "principled", base_color=rgb(color), metallic=1.0, roughness=roughness
    )
    ours = node(kind, color=color, metallic=metallic, roughness=roughness)
    return Twin(ours, two_sided(bsdf))


def glass(
    ior: float, roughness: float = 0, color: Color = 1, outside: float = 1
) -> Twin:
    """Mitsuba has to be told the index `outside`, which we work out from the nesting."""
    indices = {"int_ior": ior, "ext_ior": float(outside)}
    tint = rgb(color)
    return Twin(
        node("glass", ior=ior, roughness=roughness, color=color),
        microfacets("dielectric", roughness, specular_transmittance=tint, **indices),
    )


def dispersive_glass(ior: float, dispersion: float, wavelength: float) -> Twin:
    """Mitsuba's has the index at one wavelength, by Cauchy's formula through the F, d and C lines."""
    f_line, d_line, c_line = 486.13, 587.56, 656.27
    spread = (ior - 1) * dispersion / 20
    share = (wavelength**-2 - d_line**-2) / (f_line**-2 - c_line**-2)
    ours = extended(glass(ior), dispersion=dispersion)
    return Twin(ours, glass(ior + spread * share).mitsuba)


def with_priority(material: Twin, priority: int) -> Twin:
    return Twin(extended(material, priority=priority), material.mitsuba)


def thin_glass(ior: float) -> Twin:
    return Twin(
        node("glass", ior=ior, thin=True),
        plugin("thindielectric", int_ior=ior, ext_ior=1.0),
    )


def plastic(color: Color, roughness: float, ior: float = 1.5) -> Twin:
    # `nonlinear` is the deepening of the colour by bounces inside the coat.
    base = {"diffuse_reflectance": rgb(color), "nonlinear": True}
    bsdf = microfacets("plastic", roughness, int_ior=ior, ext_ior=1.0, **base)
    ours = node("plastic", color=color, roughness=roughness, ior=ior)
    return Twin(ours, two_sided(bsdf))


def diffuse_transmitter(color: Color) -> Plugin:
    return plugin("principledthin", base_color=rgb(color), diff_trans=2.0)


def leaf(color: Color, transmission: float, transmitted: Color) -> Twin:
    ours = node(
        "principled",
        color=color,
        specular=0,
        diffuse_transmission=transmission,
        diffuse_transmission_color=transmitted,
    )
    parts = {"a": diffuse(color).mitsuba, "b": diffuse_transmitter(transmitted)}
    return Twin(ours, plugin("blendbsdf", weight=transmission, **parts))


def share(amount: float | Twin) -> float | Plugin:
    return amount.mitsuba if isinstance(amount, Twin) else amount


def mix(a: Twin, b: Twin, amount: float | Twin) -> Twin:
    return Twin(
        node("mix", a=a, b=b, amount=amount),
        plugin("blendbsdf", a=a.mitsuba, b=b.mitsuba, weight=share(amount)),
    )


def cut_out(material: Twin, opacity: float | Twin) -> Twin:
    return Twin(
        extended(material, opacity=opacity),
        plugin("mask", bsdf=material.mitsuba, opacity=share(opacity)),
    )


def perturbed_bsdf(kind: str, material: Twin, **properties: object) -> Plugin:
    # By default Mitsuba darkens tilted normals, to soften the edges of their shadows.
    bsdf = material.mitsuba
    return plugin(kind, bsdf=bsdf, use_shadowing_function=False, **properties)


def normal_mapped(material: Twin, texture: Twin) -> Twin:
    return Twin(
        extended(material, normal_map=texture),
        perturbed_bsdf("normalmap", material, normalmap=texture.mitsuba),
    )


def bumped(material: Twin, texture: Twin, height: float) -> Twin:
    return Twin(
        extended(material, bump=texture, bump_height=height),
        perturbed_bsdf("bumpmap", material, heights=texture.mitsuba, scale=height),
    )


def invisible() -> Twin:
    return Twin(node("invisible"), plugin("null"))


def medium(absorption: Vector, scattering: Vector, anisotropy: float = 0) -> Twin:
    extinction = [a + s for a, s in zip(absorption, scattering)]
    albedo = [s / e for s, e in zip(scattering, extinction)]
    ours = {"absorption": absorption, "scattering": scattering}
    return Twin(
        node("medium", anisotropy=anisotropy, **ours),
        plugin(
            "homogeneous",
            # Mitsuba refuses a colour above 1.
            sigma_t=plugin("rgb", value=[e / max(extinction) for e in extinction]),
            scale=float(max(extinction)),
            albedo=plugin("rgb", value=albedo),
            phase=plugin("hg", g=anisotropy),
        ),
    )


# Shapes


def sphere(center: Vector, radius: float) -> Twin:
    return Twin(
        node("sphere", center=center, radius=radius),
        plugin("sphere", center=center, radius=radius),
    )


def box(low: Vector, high: Vector) -> Twin:
    centre = [(a + b) / 2 for a, b in zip(low, high)]
    half = [(b - a) / 2 for a, b in zip(low, high)]
    place = transform().translate(centre).scale(half)
    return Twin(node("box", min=low, max=high), plugin("cube", to_world=place))


def quad(corner: Vector, u: Vector, v: Vector) -> Twin:
    normal = [u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)]
    rows = [
        [u[i] / 2, v[i] / 2, normal[i], corner[i] + (u[i] + v[i]) / 2] for i in range(3)
    ]
    place = mi.ScalarTransform4f([*rows, [0, 0, 0, 1]])
    return Twin(
        node("quad", corner=corner, u=u, v=v), plugin("rectangle", to_world=place)
    )


def disk(center: Vector, normal: Vector, radius: float) -> Twin:
    return Twin(
        node("disk", center=center, normal=normal, radius=radius),
        plugin("disk", to_world=aimed(center, normal).scale(radius)),
    )


def tube(start: Vector, end: Vector, radius: float) -> Twin:
    return Twin(
        node("cylinder", radius=radius, capped=False, **{"from": start, "to": end}),
        plugin("cylinder", p0=start, p1=end, radius=radius),
    )


def mesh(file: Path, scale: float, translate: Vector) -> Twin:
    place = transform().translate(translate).scale(scale)
    return Twin(
        node("mesh", file=file, scale=scale, translate=translate),
        plugin("obj", filename=str(file), face_normals=True, to_world=place),
    )


def placed(shape: Twin, turn: float, translate: Vector) -> Twin:
    """Turns a box or a quad about Y, and then moves it."""
    place = transform().translate(translate).rotate([0, 1, 0], turn)
    return Twin(
        extended(shape, rotate=(0, turn, 0), translate=translate),
        shape.mitsuba | {"to_world": place @ shape.mitsuba["to_world"]},
    )


def made_of(shape: Twin, material: Twin, filling: Twin | None = None) -> Twin:
    inside = {"interior": filling.mitsuba} if filling else {}
    return Twin(
        extended(shape, material=material, medium=filling),
        shape.mitsuba | {"bsdf": material.mitsuba} | inside,
    )


def half_space_reflectance(albedo: float) -> float:
    """Of diffuse light, by iterating the equation of Chandrasekhar's H function."""
    steps = 200
    cosines = [(i + 0.5) / steps for i in range(steps)]
    root = math.sqrt(1 - albedo)
    weighted = cosines  # each cosine times its H
    for _ in range(100):
        sums = [sum(w / (m + c) for w, c in zip(weighted, cosines)) for m in cosines]
        weighted = [m / (root + albedo / 2 * s / steps) for m, s in zip(cosines, sums)]
    return 1 - 2 * root * sum(weighted) / steps


def made_of_wax(shape: Twin, albedo: Vector, radius: Vector) -> Twin:
    """Ours is told what a thick piece reflects, and has to find the medium's albedo from that."""
    color = tuple(half_space_reflectance(each) for each in albedo)
    ours = node(
        "principled", color=color, specular=0, subsurface=1, subsurface_radius=radius
    )
    red, green, blue = ((1 - a) / r for a, r in zip(albedo, radius))
    absorption = red, green, blue
    red, green, blue = (a / r for a, r in zip(albedo, radius))
    inside = medium(absorption, (red, green, blue))
    wax = made_of(shape, Twin(ours, diffuse_transmitter(1)))
    return Twin(wax.scn, wax.mitsuba | {"interior": inside.mitsuba})


def ours_only(part: Twin) -> Twin:
    """For a part that must have no effect on our picture."""
    return Twin(part.scn, {})


# Lights


def glowing(shape: Twin, emission: Color, color: Color = 0.2) -> Twin:
    lamp = made_of(shape, diffuse(color))
    emitter = plugin("area", radiance=rgb(emission))
    return Twin(extended(lamp, emission=emission), lamp.mitsuba | {"emitter": emitter})


def point_light(position: Vector, intensity: Color) -> Twin:
    return Twin(
        node("point_light", position=position, intensity=intensity),
        plugin("point", position=position, intensity=rgb(intensity)),
    )


def spot_light(
    position: Vector, direction: Vector, angle: float, intensity: Color
) -> Twin:
    """The edge is hard, as we fade by a smooth step and Mitsuba linearly in the angle."""
    ours = {"position": position, "direction": direction, "intensity": intensity}
    cone = {"cutoff_angle": angle, "beam_width": angle - 1e-3}
    pose = aimed(position, direction)
    return Twin(
        node("spot_light", angle=angle, blend=0, **ours),
        plugin("spot", to_world=pose, intensity=rgb(intensity), **cone),
    )


def sun(direction: Vector, irradiance: Color) -> Twin:
    return Twin(
        node("sun", direction=direction, irradiance=irradiance),
        plugin("directional", direction=direction, irradiance=rgb(irradiance)),
    )


def wide_sun(direction: Vector, irradiance: float, angle: float) -> Twin:
    """Mitsuba's sun has no size, so a far sphere stands in for it."""
    distance = 1e4
    sine = math.sin(math.radians(angle / 2))
    x, y, z = (-distance * c / math.hypot(*direction) for c in direction)
    ball = glowing(sphere((x, y, z), distance * sine), irradiance / (math.pi * sine**2))
    return Twin(extended(sun(direction, irradiance), angle=angle), ball.mitsuba)


def environment(color: Color) -> Twin:
    return Twin(
        node("environment", color=color), plugin("constant", radiance=rgb(color))
    )


def mapped_environment(ours: Path, theirs: Path, turn: float) -> Twin:
    """There are two files because Mitsuba's outer rows lie on the poles, and ours half a row in."""
    # The middle of Mitsuba's map is +Z.
    to_world = transform().rotate([0, 1, 0], turn + 180)
    color = Twin(node("image", file=ours), {})
    return Twin(
        node("environment", color=color, rotate=(0, turn, 0)),
        plugin("envmap", filename=str(theirs), to_world=to_world),
    )


# Scenes


@dataclass(frozen=True)
class Scene:
    camera: Twin
    parts: list[Twin]
    # Only `volpath` has media, and shadow rays that cross cut-outs and thin glass.
    integrator: str = "path"
    bounces: int = 64
    samples: int = 28
    # Mitsuba's RGB has no dispersion, so it renders the scene at one wavelength after another.
    at_wavelength: Callable[[float], "Scene"] | None = None

    def scn(self, side: int, transient: Twin | None = None) -> str:
        exact = {"filter": "box", "precision": "float", "transient": transient}
        film = node("film", size=(side, side), samples=self.samples, **exact)
        nodes = [part.scn for part in (self.camera, *self.parts)]
        return "\n".join([film, node("path", bounces=self.bounces), *nodes, ""])

    def mitsuba(self, side: int) -> Plugin:
        film = plugin("hdrfilm", width=side, height=side, rfilter=plugin("box"))
        sampler = plugin("independent", sample_count=self.samples)
        return plugin(
            "scene",
            # Mitsuba's depth counts the segments of a path.
            integrator=plugin(self.integrator, max_depth=self.bounces + 1),
            sensor=self.camera.mitsuba | {"film": film, "sampler": sampler},
            **{f"part_{i}": p.mitsuba for i, p in enumerate(self.parts) if p.mitsuba},
        )
