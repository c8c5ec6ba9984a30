"""Renderer.convert, and the scenes of other renderers."""

from pathlib import Path

import numpy as np
import pytest

import render

PBRT = """Camera "perspective" WorldBegin
LightSource "infinite" "rgb L" [3 1 1]
Shape "blob"
"""


def test_a_pbrt_scene_is_a_scene_like_any_other(rgba):
    Path("a.pbrt").write_text(PBRT)
    with pytest.warns(render.SceneWarning, match="a.pbrt:3"):
        picture = rgba(["a.pbrt", render.camera()])
    assert picture[..., 0] == pytest.approx(3)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("kind", [np.uint8, np.uint16, np.float32])
def test_converted_pixels_give_the_same_picture(renderer, rgba, kind, channels):
    top = 1 if kind is np.float32 else np.iinfo(kind).max
    values = np.random.default_rng(1).random((5, 7, channels)) * top
    image = render.image(pixels=values.astype(kind))
    material = render.diffuse(color=image, opacity=image)
    scene = [render.quad(material=material), render.environment()]
    renderer.convert(scene, Path("out/a.scn"))
    assert Path("out/a-image.png").exists() == (kind is not np.float32)
    assert np.array_equal(rgba("out/a.scn"), rgba(scene))


def test_a_conversion_fails_as_a_render_does(renderer):
    with pytest.raises(render.SceneError, match="must end in .scn"):
        renderer.convert(render.sphere(), "a.exr")
