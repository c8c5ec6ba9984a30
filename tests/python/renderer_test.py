"""Scenes, settings, messages and failures."""

import ctypes
import gc
import os
import pickle
import subprocess
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import render
from render import _library

LIT = [render.sphere(), render.sun(angle=40), render.environment(color=0.25)]
NEGATIVE = render.sphere(emission=render.image(pixels=[[-1.0]]))


def test_it_writes_the_file_that_the_command_does(renderer, program, device):
    Path("a.scn").write_text(
        """param radius = 1
        film { aovs = ["depth"] } sphere { radius = radius * frame } sky {}"""
    )
    options = (
        f"-q -d {device} --size 20x10 -s 3 --seed 7 -f 2 --crop 4,2,9,6 -D radius=0.5"
    )
    subprocess.run([program, *options.split(), "a.scn", "-o", "a.exr"], check=True)
    images = renderer.render(
        Path("a.scn"),
        params={"radius": 0.5},
        size=np.array([20, 10]),
        samples=np.int8(3),
        seed=7,
        frame=2,
        crop=(4, 2, 9, 6),
    )
    images.save(Path("b.exr"))
    assert Path("b.exr").read_bytes() == Path("a.exr").read_bytes()
    assert images["depth"].shape == (1, 6, 9, 1)


def test_a_seed_of_zero_overrides_the_films(rgba):
    seeded = [render.film(seed=5), LIT]
    np.testing.assert_array_equal(rgba(seeded, seed=0), rgba(LIT))
    assert not np.array_equal(rgba(seeded), rgba(LIT))


def test_a_time_limit_ends_sampling(renderer):
    images = renderer.render(LIT, size=64, samples=2**30, time_limit=0.01)
    assert 0 < images.stats["samples"] < 2**30


def test_includes_are_searched_for_and_give_their_names(rgba):
    Path("parts").mkdir()
    Path("parts/glow.scn").write_text("let glow = 0.75\nenvironment { color = 0.25 }")
    assert rgba(render.include("glow.scn"), search_folders="parts").flat[0] == 0.25
    scene = [
        render.include("lib/metals.scn"),
        Path("glow.scn"),
        render.source("let shiny = gold()\r\nenvironment { color = glow }"),
    ]
    assert rgba(scene, search_folders=[Path("parts")]).flat[0] == 1


def test_a_model_is_a_scene(rgba):
    Path("a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert rgba("a.obj")[..., :3].std() > 0.01


@pytest.mark.parametrize(
    ("value", "printed"),
    [
        (3, "3"),
        (True, "true"),
        (np.True_, "true"),
        (np.float32(0.5), "0.5"),
        (np.longdouble(0.25), "0.25"),
        (np.arange(4).reshape(2, 2), "[[0, 1], [2, 3]]"),
        ((1, [np.uint8(2)]), "[1, [2]]"),
        (range(2), "[0, 1]"),
        ("1 + 1", "1 + 1"),
        ('"quoted"', '"quoted"'),
        ("é\\n", "é\\n"),
        (Path("a/b"), "a/b"),
        (None, "7"),
    ],
)
@pytest.mark.parametrize("default", ["7", '"7"'])
def test_a_param_keeps_its_own_kind(rgba, capsys, default, value, printed):
    rgba(render.source(f"param x = {default}\nprint(x) sun {{}}"), params={"x": value})
    assert capsys.readouterr().err.strip() == printed


def test_a_param_may_be_a_node(rgba):
    rig = render.source(
        """param shape = []; param tint = 1
        instance { of = shape; material = diffuse { color = tint.y * 0.5 } } sun {}"""
    )
    shape = render.mesh(positions=np.eye(3), faces=[[0, 1, 2]])
    tint = render.image(pixels=[[[1, 0.5, 0]]])
    plain = render.instance(of=shape, material=render.diffuse(color=0.25))
    picture = rgba(rig, params={"shape": shape, "tint": tint})
    assert picture[..., :3].any()
    np.testing.assert_allclose(picture, rgba([plain, render.sun()]), atol=1e-6)


def test_a_param_may_name_a_file_that_is_not_utf_8(rgba):
    name = os.fsdecode(b"caf\xe9.obj")
    Path(name).write_text("v -99 -99 0\nv 99 -99 0\nv 0 99 0\nf 1 2 3\n")
    scene = render.source('param file = ""\nmesh { file = file; emission = 1 }')
    assert rgba(scene, params={"file": name})[..., :3].max() == 1


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"samples": 0}, "samples must be a whole number from 1"),
        ({"samples": 2**32 + 1}, "samples must be"),
        ({"samples": 1.5}, "samples must be"),
        ({"size": (4, -4)}, "the height must be"),
        ({"size": "4x4"}, r"size must be \(width, height\)"),
        ({"seed": -1}, "seed must be"),
        ({"frame": 2**31}, "frame must be"),
        ({"crop": (0, 0, 4)}, "crop must be"),
        ({"time_limit": float("nan")}, "time_limit must be"),
        ({"params": {"x": float("inf")}}, "the param 'x'"),
        ({"params": {"x": object()}}, "the param 'x'"),
        ({"params": {"x": {"a": 1}}}, "the param 'x'"),
        ({"params": {"x": "a\0"}}, "NUL"),
        ({"params": {"y": 1}}, "no param 'y'"),
        ({"params": ["x"]}, "must be a dict"),
    ],
)
def test_a_wrong_setting_is_named(rgba, settings, words):
    with pytest.raises(render.SceneError, match=words):
        rgba(render.source("param x = 1"), **settings)


@pytest.mark.parametrize("device", ["gpu", "cuda:", "cpu:1", "cuda:-1", 0, None])
def test_a_wrong_device_is_named(device):
    with pytest.raises(ValueError, match="device must be"):
        render.Renderer(device)


@pytest.mark.parametrize("text", ["sphere { radus = 1 }", 'mesh { file = "no.obj" }'])
def test_a_bad_scene_has_the_commands_message(rgba, program, text):
    Path("a.scn").write_text(text)
    command = subprocess.run(
        [program, "-q", "a.scn"], capture_output=True, text=True, check=False
    )
    with pytest.raises(render.SceneError) as failure:
        rgba("a.scn")
    assert str(failure.value) == command.stderr.rstrip("\n")
    assert rgba(LIT).any()


def test_a_failing_machine_is_a_device_error(renderer):
    with pytest.raises(render.DeviceError):
        render.Renderer("cuda:99").render(LIT)
    Path("file").touch()
    with pytest.raises(render.DeviceError, match="file"):
        renderer.render(LIT, size=2).save("file/a.png")


def test_a_warning_is_the_callers(renderer, device):
    with pytest.warns(render.SceneWarning, match="negative") as caught:
        images = renderer.render(NEGATIVE, size=2)
    assert [warning.filename for warning in caught] == [__file__]
    assert len(images.stats["warnings"]) == 1
    with warnings.catch_warnings(), pytest.raises(render.SceneWarning):
        warnings.simplefilter("error")
        renderer.render(NEGATIVE, size=2)
    with pytest.raises(render.SceneError, match="negative"):
        render.Renderer(device, strict=True).render(NEGATIVE, size=2)


def test_images_outlive_a_renderer_that_is_closed(device, rgba):
    with render.Renderer(device) as renderer:
        images = renderer.render(LIT, size=(16, 12), samples=2)
    renderer.close()
    with pytest.raises(ValueError, match="closed"):
        renderer.render(LIT)
    del renderer
    gc.collect()
    images.save("a.png")
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    np.testing.assert_array_equal(images["rgba"], rgba(LIT))


def test_threads_may_share_a_renderer(rgba):
    with ThreadPoolExecutor(4) as pool:
        pictures = pool.map(lambda i: rgba(render.environment(color=i)), range(16))
    assert [picture.flat[0] for picture in pictures] == list(range(16))


def test_a_pickled_renderer_has_the_same_settings(device):
    copy = pickle.loads(pickle.dumps(render.Renderer(device, strict=True)))
    with pytest.raises(render.SceneError, match="negative"):
        copy.render(NEGATIVE, size=2)


def test_the_declarations_are_those_of_the_header(root):
    structs = {
        "render_config": _library.Config,
        "render_options": _library.Options,
        "render_type_info": _library.TypeInfo,
        "render_property_info": _library.PropertyInfo,
    }
    facts = [
        f"RENDER_FORM_{name} == {bit}"
        for name, bit in vars(_library.Form).items()
        if name.isupper()
    ]
    for name in (
        "MESSAGE_WARNING",
        "MESSAGE_PRINT",
        "ON_HOST",
        "MAX_SIDE",
        "MAX_THREADS",
    ):
        facts.append(f"RENDER_{name} == {getattr(_library, name)}")
    for name, struct in structs.items():
        facts.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
        for field, _ in struct._fields_:
            facts.append(
                f"offsetof({name}, {field}) == {getattr(struct, field).offset}"
            )
    text = "".join(f'_Static_assert({fact}, "{fact}");\n' for fact in facts)
    command = ["cc", "-fsyntax-only", "-include", root / "src/api/render.h", "-xc", "-"]
    subprocess.run(command, input=text, text=True, check=True)
