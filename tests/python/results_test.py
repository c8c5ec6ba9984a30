"""Images and their arrays, through NumPy and DLPack."""

import ctypes
import gc
import json
import pickle
import weakref
from pathlib import Path

import numpy as np
import pytest

import render

SCENE = [render.sphere(), render.sun(angle=40), render.environment(color=0.25)]
CAMERAS = [render.camera(position=[x, 0, 5], fov=90) for x in (0, 1, 2)]
HAS_VERSIONS = np.lib.NumpyVersion(np.__version__) >= "2.1.0"


@pytest.fixture
def images(renderer):
    film = render.film(size=(8, 6), samples=2, aovs=["depth", "uv"])
    return renderer.render([film, SCENE, render.views(*CAMERAS)])


@pytest.fixture
def on_host(renderer):
    return renderer.render(SCENE, size=4, samples=1, keep_on_card=False)["rgba"]


def capsule_pointer(capsule, name):
    prototype = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    return prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, name)


def test_the_names_and_shapes_are_the_manuals(images):
    assert {name: np.asarray(array).shape for name, array in images.items()} == {
        "rgba": (3, 6, 8, 4),
        "depth": (3, 6, 8, 1),
        "uv": (3, 6, 8, 2),
        "camera_to_world": (3, 4, 4),
        "intrinsics": (3, 4),
    }
    assert all(np.asarray(array).dtype == np.float32 for array in images.values())
    assert images.stats["samples"] == 2
    assert images.get("normal") is None
    with pytest.raises(KeyError, match="aovs"):
        images["normal"]


def test_each_view_is_its_own_cameras(images, rgba):
    for view, camera in zip(images["rgba"], CAMERAS, strict=True):
        np.testing.assert_array_equal(view, rgba([SCENE, camera], size=(8, 6))[0])
    np.testing.assert_allclose(images["intrinsics"], [[3, 3, 4, 3]] * 3, rtol=1e-6)
    positions = images["camera_to_world"][:, :3, 3]
    np.testing.assert_allclose(positions, [[0, 0, 5], [1, 0, 5], [2, 0, 5]], atol=1e-6)


def test_transient_has_an_axis_of_bins(renderer):
    film = render.film(size=(3, 2), transient=render.bins(count=7))
    wall = render.quad(scale=9, translate=[0, 0, 1], emission=[1, 2, 3])
    scene = [film, wall, render.camera(projection="orthographic", position=[0, 0, 5.5])]
    expected = np.zeros((1, 2, 3, 7, 3))
    expected[:, :, :, 4] = [1, 2, 3]
    np.testing.assert_allclose(renderer.render(scene)["transient"], expected, atol=1e-4)


def test_save_writes_each_view_or_one_archive(images):
    images.save("{view}.png")
    assert sorted(map(str, Path().iterdir())) == ["0000.png", "0001.png", "0002.png"]
    images.save("all.npz")
    with np.load("all.npz") as archive:
        assert set(archive) == set(images)
        for name in images:
            np.testing.assert_array_equal(archive[name], images[name], strict=True)
    with pytest.raises(ValueError, match="view"):
        images.save("one.png")
    with pytest.raises(ValueError, match="a.gif"):
        images.save("a.gif")


def test_saved_cameras_list_their_pictures_and_serve_again(images, renderer):
    images.save("set/transforms.json", "set/all.npz", Path("set/rgb/{view}.png"))
    frames = json.loads(Path("set/transforms.json").read_text())["frames"]
    assert [f["file_path"] for f in frames] == [f"rgb/000{i}.png" for i in range(3)]
    again = renderer.render(
        SCENE, cameras="set/transforms.json", size=(8, 6), samples=2
    )
    np.testing.assert_allclose(again["rgba"], images["rgba"], atol=1e-4)


def test_saving_can_warn(renderer):
    images = renderer.render([SCENE, render.camera(projection="orthographic")], size=2)
    with pytest.warns(render.SceneWarning) as caught:
        images.save("a.json")
    assert [warning.filename for warning in caught] == [__file__]


def test_numpy_copies_only_when_it_must(on_host):
    shared = np.asarray(on_host)
    assert np.shares_memory(shared, np.from_dlpack(on_host))
    assert not np.shares_memory(shared, np.array(on_host))
    assert np.asarray(on_host, np.float64).tolist() == shared.tolist()
    with pytest.raises(ValueError, match="without a copy"):
        on_host.__array__(np.float64, copy=False)


def test_the_old_capsule_says_where_the_array_is(images, device):
    array = images["rgba"]
    capsule = array.__dlpack__(stream=None)
    place = (ctypes.c_int32 * 2).from_address(capsule_pointer(capsule, b"dltensor") + 8)
    assert tuple(place) == array.__dlpack_device__() == (1 if device == "cpu" else 2, 0)


@pytest.mark.skipif(not HAS_VERSIONS, reason="NumPy makes these capsules from 2.1 on")
@pytest.mark.parametrize("copy", [None, False, True])
def test_the_versioned_capsule_says_so_too_and_whether_it_is_a_copy(images, copy):
    array = images["rgba"]
    capsule = array.__dlpack__(max_version=(1, 2), copy=copy)
    address = capsule_pointer(capsule, b"dltensor_versioned")
    words = (ctypes.c_uint32 * 12).from_address(address)
    assert (words[0], words[6]) == (1, 2 if copy else 0)
    assert tuple(words[10:12]) == array.__dlpack_device__()
    own = array.__dlpack__()
    own_data = ctypes.c_void_p.from_address(capsule_pointer(own, b"dltensor")).value
    assert (ctypes.c_void_p.from_address(address + 32).value != own_data) == bool(copy)
    np.testing.assert_array_equal(np.from_dlpack(array, device="cpu"), array)


def test_a_device_that_is_out_of_reach_is_refused(on_host):
    with pytest.raises(BufferError):
        on_host.__dlpack__(dl_device=(8, 0))
    with pytest.raises(BufferError, match="without a copy"):
        on_host.__dlpack__(dl_device=(2, 0), copy=False)


@pytest.mark.parametrize("take", [np.asarray, np.from_dlpack, render.Array.__dlpack__])
def test_an_image_lives_just_as_long_as_its_last_user(renderer, take):
    images = renderer.render(SCENE, size=4, samples=1, keep_on_card=False)
    renderer.render(SCENE, size=1, samples=1)  # so that the worker has let go of it
    image = weakref.ref(images._image)
    gc.disable()
    try:
        user = take(images["rgba"])
        del images
        assert image()
        del user
        assert not image()
    finally:
        gc.enable()


def test_arrays_are_pickled_by_value(images):
    copy = pickle.loads(pickle.dumps(dict(images)))
    np.testing.assert_array_equal(copy["depth"], images["depth"])
    with pytest.raises(TypeError, match="dict"):
        pickle.dumps(images)
