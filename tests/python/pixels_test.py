"""Images that are given as arrays."""

import numpy as np
import pytest

import render

RANDOM = np.random.default_rng(1)


@pytest.fixture
def seen(rgba):
    """What a camera sees of a glowing quad, with a pixel for each texel."""

    def see(pixels, **properties):
        image = render.image(pixels=pixels, filter="nearest", **properties)
        scene = [
            render.film(filter="box"),
            render.camera(projection="orthographic"),
            render.quad(corner=[-1.5, -1, 0], u=[3, 0, 0], emission=image),
        ]
        return rgba(scene, size=(6, 4), samples=1)[0, :, :, :3]

    return see


def from_srgb(value):
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("kind", ["u1", "u2", ">u2", "f2", "f4", "f8"])
def test_the_top_row_comes_first_and_integers_are_srgb(seen, kind, channels):
    white = np.iinfo(kind).max if "u" in kind else 1
    pixels = (RANDOM.random((4, 6, channels)) * white).astype(kind)
    values = pixels / white
    color = np.broadcast_to(values[..., : 3 if channels >= 3 else 1], (4, 6, 3))
    alpha = values[..., -1] if channels % 2 == 0 else 1
    np.testing.assert_allclose(
        seen(pixels), from_srgb(color) if "u" in kind else color, atol=1e-5
    )
    np.testing.assert_allclose(seen(pixels, encoding="linear"), color, atol=1e-6)
    np.testing.assert_allclose(seen(pixels, channel="a")[..., 0], alpha, atol=1e-6)


def test_grey_masks_lists_and_views_are_images(seen):
    mask = RANDOM.random((4, 6)) > 0.5
    for form in (mask, mask.astype(int).tolist(), np.asfortranarray(mask, float)):
        np.testing.assert_array_equal(seen(form)[..., 1], mask)


def test_the_cache_goes_by_content_and_shape(seen):
    pixels = RANDOM.random((4, 6), np.float32)
    first = seen(pixels)
    assert not np.array_equal(seen(pixels.reshape(6, 4)), first)
    assert not np.array_equal(seen(pixels.view(np.uint8).reshape(4, 6, 4)), first)
    for index in range(pixels.size):
        pixels.flat[index] = 2
        np.testing.assert_array_equal(seen(pixels)[..., 0], pixels)


def test_a_light_is_sampled_by_its_own_pixels(rgba, device):
    def scene(side):
        sky = np.roll(np.eye(1, 8, dtype=np.float32), side)
        return [render.sphere(), render.environment(color=render.image(pixels=sky))]

    rgba(scene(2))
    fresh = render.Renderer(device).render(scene(5), size=(16, 12), samples=2)
    np.testing.assert_array_equal(rgba(scene(5)), fresh["rgba"])


def test_negative_pixels_are_a_warning(seen):
    for _ in range(2):
        with pytest.warns(render.SceneWarning, match="negative pixels"):
            assert seen([[-1.0, 1.0]])[0, :, 0].tolist() == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("pixels", "words"),
    [
        (np.ones((3, 8, 8)), r"shape \(3, 8, 8\)"),
        (np.ones(5), r"shape \(5,\)"),
        (np.ones((0, 2)), "2 by 0 pixels"),
        (np.ones((1, 32769), np.uint8), "the limit is 1 to 32768"),
        ([[0, 255]], "which value is white"),
        ([[0.5, np.nan]], r"pixels\[0\]\[1\] must be finite"),
        ("a.png", "must be a list of rows"),
    ],
)
def test_what_is_no_image_is_refused(seen, pixels, words):
    with pytest.raises(render.SceneError, match=words):
        seen(pixels)
