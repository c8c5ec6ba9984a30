"""Renderer.render_many."""

import itertools
import os
import threading
from pathlib import Path

import numpy as np
import pytest
from render._worker import Worker

import render

SMALL = {"size": 2, "samples": 1}
GLOW = render.source("param a = 0\nparam b = 0\nenvironment { color = a + b }")


def glow(color):
    return render.environment(color=color)


def color_of(images):
    return images["rgba"][0, 0, 0, 0]


def test_it_is_lazy_and_in_order(renderer):
    taken = itertools.count()
    results = renderer.render_many(
        (glow(next(taken)) for _ in itertools.count()), **SMALL
    )
    assert [color_of(each) for each in itertools.islice(results, 9)] == list(range(9))
    assert next(taken) <= 9 + 3
    assert list(renderer.render_many([])) == []


def test_it_gives_what_render_does(renderer, rgba):
    scenes = [[render.sphere(radius=1 / i), render.sun(angle=9)] for i in range(1, 5)]
    results = renderer.render_many(scenes, size=(16, 12), samples=2)
    for images, scene in zip(results, scenes, strict=True):
        np.testing.assert_array_equal(images["rgba"], rgba(scene))


def test_a_dict_has_settings_of_its_own(renderer):
    jobs = [GLOW, {"scene": GLOW, "params": {"b": 2}, "size": 3}]
    first, second = renderer.render_many(jobs, params={"a": 1}, **SMALL)
    assert (color_of(first), color_of(second)) == (1, 3)
    assert second["rgba"].shape == (1, 3, 3, 4)


def test_a_failure_waits_for_its_turn_and_the_rest_go_on(renderer):
    def scenes():
        yield from (glow(1), "missing.scn", glow(-1), {"scene": [], "sise": 1}, glow(2))
        raise KeyError("the generator's own")

    results = renderer.render_many(scenes(), **SMALL)
    assert color_of(next(results)) == 1
    for words in ("missing.scn", "at least 0", "no setting 'sise'"):
        with pytest.raises(render.SceneError, match=words):
            next(results)
    assert color_of(next(results)) == 2
    with pytest.raises(KeyError):
        next(results)
    assert list(results) == []


def test_the_next_scene_loads_before_this_one_is_done(renderer):
    """Each scene is a pipe, and the first is written only once the second is open."""

    def write():
        for color in (2, 1):
            Path(f"{color}.scn").write_text(f"environment {{ color = {color} }}")

    os.mkfifo("1.scn")
    os.mkfifo("2.scn")
    writer = threading.Thread(target=write, daemon=True)
    writer.start()
    results = renderer.render_many(["1.scn", "2.scn"], **SMALL)
    assert [color_of(images) for images in results] == [1, 2]


def test_leaving_the_loop_cancels_what_was_begun(renderer):
    endless = {
        "scene": [render.sphere(), render.sun()],
        "size": 64,
        "samples": 2**31 - 1,
    }
    for _ in renderer.render_many([glow(1), endless, endless], **SMALL):
        break
    assert color_of(renderer.render(glow(3), **SMALL)) == 3


def test_a_device_too_small_for_two_scenes_takes_one_at_a_time(device, monkeypatch):
    render_task = Worker._render

    def fail_in_the_helper(worker, pointer, task):
        if worker is not renderer._worker:
            raise render.DeviceError("out of memory")
        render_task(worker, pointer, task)

    monkeypatch.setattr(Worker, "_render", fail_in_the_helper)
    with render.Renderer(device) as renderer:
        results = renderer.render_many(map(glow, range(6)), **SMALL)
        assert [color_of(images) for images in results] == list(range(6))


def test_a_wrong_call_fails_at_once(renderer):
    for scenes in ("a.scn", Path("a.scn"), glow(1)):
        with pytest.raises(TypeError, match="a list of scenes"):
            renderer.render_many(scenes)
    with pytest.raises(TypeError, match="no setting 'sise'"):
        renderer.render_many([], sise=1)


def test_it_ends_with_its_renderer(device):
    with render.Renderer(device) as renderer:
        results = renderer.render_many(map(glow, itertools.count()), **SMALL)
        next(results)
    with pytest.raises(ValueError, match="closed"):
        next(results)
