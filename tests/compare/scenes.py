"""The scenes that are compared. Each gets a folder for the files that it makes.

Where the two renderers differ on purpose, a scene keeps to settings at which it does not matter:

- We give back the light that meets several facets, and Mitsuba drops it. So bright materials have
  a roughness of at most SLIGHT, and only a nearly black metal is rougher.
- Principled materials are metallic. Mitsuba's others have Disney's diffuse lobe, and ours glTF's.
- We mirror back the light that a tilted normal sends into the surface. That light leaves near the
  horizon, so normal and bump maps are lit from high up, on flat ground.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import maps
import twins as t
from twins import Scene, Twin

SLIGHT = 0.12
GOLD = (0.15, 0.4, 1.4), (3.6, 2.4, 1.8)
RED = (0.7, 0.2, 0.1)
BLUE = (0.1, 0.3, 0.7)

SCENES: dict[str, Callable[[Path], Scene]] = {}


def scene(build: Callable[[Path], Scene]) -> Callable[[Path], Scene]:
    SCENES[build.__name__] = build
    return build


def front_view() -> Twin:
    return t.perspective((0.5, 3, 5), (0, 0.8, 0), fov=32)


def top_view() -> Twin:
    return t.perspective((0, 6, 2), (0, 0, 0), fov=30)


def ground(material: Twin, half: float = 5) -> Twin:
    side = 2 * half
    return t.made_of(t.quad((-half, 0, half), (side, 0, 0), (0, 0, -side)), material)


def tiles() -> Twin:
    return ground(t.diffuse(t.checker((0.7, 0.6, 0.5), (0.1, 0.15, 0.2), scale=10)))


def ball(material: Twin, filling: Twin | None = None, radius: float = 1) -> Twin:
    return t.made_of(t.sphere((0, 1.05, 0), radius), material, filling)


def two_balls(left: Twin, right: Twin) -> list[Twin]:
    return [
        t.made_of(t.sphere((-0.75, 0.75, 0), 0.7), left),
        t.made_of(t.sphere((0.75, 0.75, 0), 0.7), right),
    ]


def matte_things() -> list[Twin]:
    return [ground(t.diffuse(0.6)), *two_balls(t.diffuse(RED), t.diffuse(BLUE))]


def mask(folder: Path) -> Twin:
    """Not a checker, as Mitsuba 3.9 swaps its squares where it is read as one number."""
    file = maps.write_png(folder / "steps.png", maps.steps, side=3)
    return t.image(file, is_color=False, nearest=True)


def studio(*subjects: Twin, integrator: str = "path") -> Scene:
    """The lamp is large so that its caustics converge."""
    lamp = t.glowing(t.quad((-4, 4, -1), (4, 0, 0), (0, 0, 4)), (3, 2.6, 2))
    sky = t.environment((0.2, 0.25, 0.35))
    return Scene(front_view(), [tiles(), lamp, sky, *subjects], integrator)


# Lights


@scene
def room(_: Path) -> Scene:
    """Few bounces among bright walls, so that one too many or too few would show."""
    walls = t.made_of(t.box((-3, 0, -2), (3, 4, 6)), t.diffuse((0.8, 0.7, 0.6)))
    lamp = t.glowing(t.quad((-1, 3.5, 0), (2, 0, 0), (0, 0, 2)), 5)
    return Scene(front_view(), [walls, lamp, ball(t.diffuse(BLUE))], bounces=3)


@scene
def point_and_spot(_: Path) -> Scene:
    point = t.point_light((-2, 3, 2), (12, 8, 4))
    spot = t.spot_light((2, 4, 1), (-1.5, -4, -1), angle=20, intensity=(10, 20, 30))
    return Scene(front_view(), [*matte_things(), point, spot])


@scene
def delta_and_wide_suns(_: Path) -> Scene:
    suns = [t.sun((1, -1, -0.5), (2, 1, 0.5)), t.wide_sun((-1, -1, -1), 2, angle=30)]
    return Scene(front_view(), [*matte_things(), *suns])


@scene
def round_lamps(_: Path) -> Scene:
    lamps = [
        t.glowing(t.sphere((-1.5, 2.2, 1), 0.5), (9, 2, 1)),
        t.glowing(t.disk((1.5, 2.5, 1), (-0.5, -1, -0.3), 0.7), (1, 8, 2)),
        t.glowing(t.tube((-1.5, 1.8, -1), (1.5, 1.5, -1), 0.15), (1, 1, 4)),
    ]
    return Scene(front_view(), [*matte_things(), *lamps])


@scene
def flat_lamps(folder: Path) -> Scene:
    tetrahedron = maps.write_tetrahedron(folder / "tetrahedron.obj")
    lamps = [
        t.glowing(t.quad((-2.5, 2, 0), (1, 1, 0), (0, 0, 1.5)), (9, 2, 1)),
        t.glowing(t.box((1.5, 1.8, 0.5), (2.3, 2.3, 1.5)), (1, 8, 2)),
        t.glowing(t.mesh(tetrahedron, 0.4, (0, 1.7, -1)), (1, 1, 4)),
    ]
    return Scene(front_view(), [*matte_things(), *lamps])


@scene
def mapped_sky(folder: Path) -> Scene:
    ours = maps.write_sky(folder / "sky.exr", rows_touch_poles=False)
    theirs = maps.write_sky(folder / "sky_to_poles.exr", rows_touch_poles=True)
    balls = two_balls(t.diffuse(0.7), t.metal(*GOLD, roughness=SLIGHT))
    sky = t.mapped_environment(ours, theirs, turn=25)
    return Scene(front_view(), [ground(t.diffuse(0.5), half=1.5), *balls, sky])


# Materials


@scene
def metals(_: Path) -> Scene:
    return studio(*two_balls(t.metal(*GOLD), t.metal(*GOLD, roughness=SLIGHT)))


@scene
def rough_dark_metal(_: Path) -> Scene:
    """A close view of a highlight. The metal reflects 1%, so little survives a second facet."""
    floor = ground(t.metal(1.2, (0.05, 0.1, 0.15), roughness=0.25))
    view = t.perspective((0, 6, 2), (0, 0, 0), fov=10)
    return Scene(view, [floor, t.point_light((0, 3, -1), 50)], samples=8)


@scene
def brushed_dark_metal(_: Path) -> Scene:
    """Mitsuba's anisotropy has no rotation, so its floor is turned instead.

    The view keeps to the highlight, far from which multiple scattering would show.
    """
    steel = t.brushed_metal(1.2, (0.05, 0.1, 0.15), roughness=0.2, anisotropy=0.25)
    turned = Twin(t.extended(steel, anisotropy_rotation=30), {})
    floor = Twin(ground(turned).scn, t.placed(ground(steel), 30, (0, 0, 0)).mitsuba)
    view = t.perspective((0, 6, 2), (0, 0, 0), fov=6)
    return Scene(view, [floor, t.point_light((0, 3, -1), 50)], samples=8)


@scene
def brushed_gold(_: Path) -> Scene:
    gold = t.brushed_metal(*GOLD, roughness=0.05, anisotropy=0.1)
    return studio(t.made_of(t.tube((-3, 0.9, 0), (3, 0.9, 0), 0.8), gold))


@scene
def schlick_metals(_: Path) -> Scene:
    plain = t.schlick_metal("metal", RED, SLIGHT)
    return studio(*two_balls(plain, t.schlick_metal("principled", BLUE, SLIGHT)))


@scene
def smooth_glass(_: Path) -> Scene:
    return studio(*two_balls(t.glass(1.5), t.glass(2.4, color=(0.9, 0.7, 0.5))))


@scene
def rough_glass(_: Path) -> Scene:
    return studio(ball(t.glass(1.5, roughness=SLIGHT)))


@scene
def dispersion(_: Path) -> Scene:
    """A close view, through a prism, of the edge of a white lamp."""

    def at(wavelength: float) -> Scene:
        flint = t.dispersive_glass(1.15, dispersion=4, wavelength=wavelength)
        cube = t.placed(t.box((-1, -1, -1), (1, 1, 1)), 45, (1.2, 0, 0))
        lamp = t.glowing(t.quad((2.4, -2, -6), (4, 0, 4), (0, 4, 0)), 1, color=0)
        view = t.orthographic((0.3, 0, 5), (0.3, 0, 0), height=0.9)
        return Scene(view, [t.made_of(cube, flint), lamp], at_wavelength=at)

    return at(550)


@scene
def nested_glass(_: Path) -> Scene:
    """A bubble in water in glass. The diamond is outranked by the glass around it."""
    return studio(
        ball(t.with_priority(t.glass(1.7), 1)),
        t.ours_only(ball(t.glass(2.4), radius=0.9)),
        ball(t.with_priority(t.glass(1.33, outside=1.7), 2), radius=0.75),
        ball(t.with_priority(t.glass(1.0, outside=1.33), 3), radius=0.35),
    )


@scene
def thin_glass(_: Path) -> Scene:
    """Both let a delta sun through a pane, and neither finds its reflection on the floor."""
    pane = t.made_of(
        t.quad((-1.2, 0.1, 1), (2.2, 0, 0), (0, 1.5, -2)), t.thin_glass(1.8)
    )
    return studio(pane, t.sun((1, -2, 0), 2), integrator="volpath")


@scene
def plastics(_: Path) -> Scene:
    """The rough one is dark: Mitsuba's loses light inside its coat, 2 to 3% if it is white."""
    rough = t.plastic((0.05, 0.1, 0.25), SLIGHT, ior=1.7)
    return studio(*two_balls(t.plastic(RED, 0), rough))


@scene
def diffuse_transmission(_: Path) -> Scene:
    """A sheet that is lit from behind, and a ball with a light inside."""
    paper = t.leaf(RED, transmission=0.6, transmitted=(0.5, 0.9, 0.7))
    sheet = t.made_of(t.quad((-1.5, 0.1, 0), (1.4, 0, 0), (0, 1.6, -0.5)), paper)
    lantern = t.made_of(t.sphere((0.75, 0.75, 0), 0.7), paper)
    lights = [t.point_light((0.9, 0.8, 0), 0.5), t.sun((0.3, -1, 1), 2)]
    return studio(sheet, lantern, *lights)


@scene
def subsurface(_: Path) -> Scene:
    """The sun is behind the shapes. Mitsuba counts each step of a walk as a bounce."""
    wax = (0.97, 0.9, 0.6), (0.3, 0.2, 0.15)
    sphere = t.made_of_wax(t.sphere((-0.75, 0.75, 0), 0.7), *wax)
    slab = t.made_of_wax(t.box((0.1, 0.05, -0.2), (1.4, 1.6, 0.2)), *wax)
    still_life = studio(sphere, slab, t.sun((0.3, -1, 1), 3), integrator="volpath")
    return replace(still_life, bounces=1000, samples=80)


@scene
def mixes(folder: Path) -> Scene:
    """No part is perfectly smooth: Mitsuba 3.9's blend is then not the mean of its parts."""
    even = t.mix(t.diffuse(RED), t.metal(*GOLD, SLIGHT), 0.3)
    patchy = t.mix(t.diffuse(BLUE), t.metal(*GOLD, SLIGHT), mask(folder))
    wall = t.made_of(t.quad((-2, 0, -1.2), (4, 0, 0), (0, 2.5, 0)), patchy)
    return studio(ball(even, radius=0.7), wall)


@scene
def cut_outs(folder: Path) -> Scene:
    lattice = t.cut_out(t.diffuse(RED), mask(folder))
    roof = t.made_of(t.quad((-1.5, 1.6, 1), (2, 0, 0), (0, 0, -2)), lattice)
    ghost = t.made_of(t.sphere((0.7, 0.7, 0.5), 0.6), t.cut_out(t.diffuse(BLUE), 0.4))
    return studio(roof, ghost, t.point_light((0, 3.5, 1), 10), integrator="volpath")


# Textures


@scene
def images(folder: Path) -> Scene:
    file = maps.write_png(folder / "patchwork.png", maps.patchwork, side=6)
    textures = {
        (-2, 0, 0): t.image(file),
        (0, 0, 0): t.image(file, nearest=True),
        (-2, 0, 2): t.image(file, scale=1.7),
        (0, 0, 2): t.image(file, scale=1.7, wrap="clamp"),
    }
    quads = [
        t.made_of(t.quad(corner, (2, 0, 0), (0, 0, -2)), t.diffuse(texture))
        for corner, texture in textures.items()
    ]
    return Scene(top_view(), [*quads, t.sun((0, -1, 0), 3)], samples=8)


def bumps_under_suns(material: Twin) -> Scene:
    """A red sun shows the tilt along u, and a green one that along v."""
    suns = [t.sun((1, -1.2, 0), (3, 0, 1)), t.sun((0, -1.2, 1), (0, 3, 1))]
    return Scene(top_view(), [ground(material, half=2), *suns], samples=8)


@scene
def normal_map(folder: Path) -> Scene:
    file = maps.write_png(folder / "tilts.png", maps.tilts, side=32)
    texture = t.image(file, is_color=False)
    return bumps_under_suns(t.normal_mapped(t.diffuse(0.7), texture))


@scene
def bump_map(folder: Path) -> Scene:
    file = maps.write_png(folder / "hills.png", maps.hills, side=64)
    texture = t.image(file, is_color=False)
    return bumps_under_suns(t.bumped(t.diffuse(0.7), texture, height=0.3))


# Media


@scene
def beam_in_fog(_: Path) -> Scene:
    """The spot is outside the fog: scattering beside a point has no finite variance."""
    fog = t.medium((0.05, 0.1, 0.2), (0.7, 0.6, 0.5), anisotropy=0.5)
    bank = t.made_of(t.box((-1.5, 0.01, -1), (1.5, 2, 1)), t.invisible(), fog)
    spot = t.spot_light((-2, 4, -1), (2, -3.5, 1), angle=18, intensity=40)
    return Scene(front_view(), [tiles(), bank, spot, t.environment(0.1)], "volpath")


@scene
def filled_glass(_: Path) -> Scene:
    juice = t.medium((0.1, 0.5, 1.5), (1, 1, 1), anisotropy=-0.3)
    still_life = studio(ball(t.glass(1.33), juice), integrator="volpath")
    # Its paths are noisy, and the mean must be known to well within 1%.
    return replace(still_life, samples=80)


@scene
def camera_in_fog(_: Path) -> Scene:
    fog = t.medium((0.05, 0.07, 0.1), (0.1, 0.1, 0.1))
    lamp = t.glowing(t.sphere((-2, 4, 1), 1.2), 6)
    return Scene(t.immersed(front_view(), fog), [*matte_things(), lamp], "volpath")


# Lenses


def lens_test(camera: Twin) -> Scene:
    things = [tiles(), *two_balls(t.diffuse(RED), t.diffuse(BLUE))]
    return Scene(camera, [*things, t.sun((1, -2, -1), 3)], bounces=1)


@scene
def thin_lens(_: Path) -> Scene:
    return lens_test(t.thin_lens(front_view(), aperture=0.4, focus=3.5))


@scene
def orthographic(_: Path) -> Scene:
    return lens_test(t.orthographic((3, 4, 5), (0, 0.5, 0), height=3.5))
