"""The exported camera as Mitsuba's sensor, with either way of filtering."""

import math
from typing import Any

from mitsuba_plugin import Plugin, Record, dr, mi, np, plugin, refuse, transform

# As in sample_filter, in kernels/camera/camera.h.
SIGMA = 0.5
MASS_WITHIN_CUT = 1 - math.exp(-(3**2) / 2)


def lens(scene: Record) -> Plugin:
    camera = scene["camera"]
    middle = scene["width"] / 2, scene["height"] / 2
    refuse(not np.allclose(camera["center"], middle), "a camera that is off centre")
    refuse(not math.isclose(*camera["pixel_size"], rel_tol=1e-4), "oblong pixels")
    refuse(camera["projection"] == "equirectangular", "a panorama")
    half_width = middle[0] * camera["pixel_size"][0]
    # Mitsuba looks along +Z, with +X to the left.
    axes = np.multiply(camera["axes"], [[-1], [1], [-1]])
    pose = transform(axes, camera["position"])
    clips = {"near_clip": 1e-4, "far_clip": 1e9}
    if camera["projection"] == "orthographic":
        refuse(camera["aperture"] > 0, "an orthographic camera with an aperture")
        to_world = pose.scale([half_width, half_width, 1])
        return plugin("orthographic", to_world=to_world, **clips)
    fov = math.degrees(2 * math.atan(half_width))
    pinhole = plugin("perspective", to_world=pose, fov=fov, fov_axis="x", **clips)
    if camera["aperture"] == 0:
        return pinhole
    opening = {"aperture_radius": camera["aperture"], "focus_distance": camera["focus"]}
    return pinhole | plugin("thinlens", **opening)


def plain_sensor(scene: Record, size: tuple[int, int], pixel_filter: str) -> Any:
    width, height = size
    film = plugin("hdrfilm", width=width, height=height, rfilter=plugin(pixel_filter))
    return mi.load_dict(lens(scene) | {"film": film})


def gaussian_sampling_sensor(scene: Record, size: tuple[int, int]) -> Any:
    """Draws each ray in proportion to our Gaussian, and adds it to one pixel of a box film."""
    inner = plain_sensor(scene, size, "box")

    def moved(place: Any) -> Any:
        pixels = mi.ScalarVector2f(*size)
        pixel = dr.floor(place * pixels)
        u = place * pixels - pixel
        radius = SIGMA * dr.safe_sqrt(-2 * dr.log(1 - MASS_WITHIN_CUT * u.x))
        sine, cosine = dr.sincos(2 * math.pi * u.y)
        return (pixel + 0.5 + radius * mi.Vector2f(cosine, sine)) / pixels

    # Mitsuba's classes exist only once a variant is set, so this one cannot be at the top.
    class Wrapper(mi.Sensor):  # type: ignore[misc]
        def sample_ray_differential(
            self,
            time: Any,
            wavelength: Any,
            place: Any,
            aperture: Any,
            active: Any = True,
        ) -> Any:
            return inner.sample_ray_differential(
                time, wavelength, moved(place), aperture, active
            )

    properties = mi.Properties()
    properties["film"] = inner.film()
    wrapper = Wrapper(properties)
    wrapper.m_needs_sample_3 = inner.needs_aperture_sample()
    return wrapper
