"""Measures one variant of Mitsuba 3 on one scene: its own XML, or else one of ours, exported.

bench.py runs this as a process of its own, so that a crash or a hang loses nothing else. It sends a
pickled Request to standard input. Each row is added to the request's file once it is known.
"""

import json
import os
import pickle
import sys
import time
from abc import ABC, abstractmethod
from typing import Any

from measuring import Image, Row, Size, fastest, measure_error, np, say
from mitsuba_camera import gaussian_sampling_sensor, plain_sensor
from mitsuba_instances import tabled_path_integrator
from mitsuba_plugin import NoCounterpart, dr, mi, plugin
from mitsuba_request import Request
from mitsuba_scene import Translation
from scene_files import format_of

# A compiled variant launches a thread for each path, and counts them in 32 bits.
MOST_PATHS_A_PASS = 2**31


def shares(samples: int, most: int) -> list[int]:
    return [min(most, samples - done) for done in range(0, samples, most)]


class Mitsuba(ABC):
    """Measures a scene. A subclass loads it."""

    scene: Any
    integrator: Any

    def __init__(self, request: Request) -> None:
        self.request = request
        self.is_compiled = dr.is_jit_v(mi.Float)
        self.notes: set[str] = set()

    @abstractmethod
    def timed_sensor(self, size: Size, pixel_filter: str) -> Any: ...

    def judged_sensor(self, size: Size, pixel_filter: str) -> Any:
        return self.timed_sensor(size, pixel_filter)

    def filters(self) -> dict[str, str]:
        """The pixel filter of each row, by the row's name."""
        return {"mitsuba": "box"}

    def render_pass(self, sensor: Any, samples: int, seed: int) -> tuple[Image, float]:
        """A compiled variant's time is that of its kernels: no tracing, compiling or copying."""
        dr.sync_thread()
        dr.kernel_history_clear()
        started = time.perf_counter()
        with dr.scoped_set_flag(dr.JitFlag.KernelHistory):
            image = self.integrator.render(self.scene, sensor, seed=seed, spp=samples)
            dr.sync_thread()
        seconds = time.perf_counter() - started
        if self.is_compiled:
            seconds = sum(k["execution_time"] for k in dr.kernel_history()) / 1000
        return np.array(image)[..., :3], seconds

    def render(self, sensor: Any, samples: int, seed: int) -> tuple[Image, float]:
        width, height = sensor.film().size()
        counts = shares(samples, max(MOST_PATHS_A_PASS // (width * height), 1))
        image, seconds = 0, 0.0
        for index, count in enumerate(counts):
            # A seed serves one pass of one image, given fewer than 64 images.
            part, taken = self.render_pass(sensor, count, seed + 64 * index)
            image += part * (count / samples)
            seconds += taken
        return image, seconds

    def error(self, name: str, pixel_filter: str) -> Row:
        trial = self.request.trial
        sensor = self.judged_sensor(trial.quarter_size, pixel_filter)
        return measure_error(trial, name, lambda *how: self.render(sensor, *how)[0])

    def seconds(self, pixel_filter: str) -> float:
        trial = self.request.trial
        sensor = self.timed_sensor(trial.size, pixel_filter)
        return fastest(
            lambda: self.render(sensor, trial.samples, 0)[1], float, trial.repeats
        )

    def measure(self, name: str, pixel_filter: str) -> Row:
        trial = self.request.trial
        label = f"{trial.name}: {name}, {mi.variant()}"
        row = {
            "renderer": name,
            "description": f"Mitsuba {mi.__version__}",
            "variant": mi.variant(),
            "paths": trial.paths,
            "notes": sorted(self.notes),
        }
        if trial.seeds:
            say(f"{label}, error")
            row |= self.error(name, pixel_filter)
        say(f"{label}, time")
        return row | {"seconds": self.seconds(pixel_filter)}


class Translated(Mitsuba):
    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.export = json.loads((request.folder / "scene.json").read_text())
        translation = Translation(self.export, request.folder)
        self.scene = mi.load_dict(translation.translate())
        self.notes = translation.notes
        # Mitsuba's depth counts the segments of a path.
        depth = self.export["bounces"] + 1
        self.integrator = mi.load_dict(plugin("path", max_depth=depth))
        if self.is_compiled and translation.placements:
            self.integrator = tabled_path_integrator(
                self.scene, translation.placements, depth
            )
            self.notes.add("its `path` is the one in mitsuba_instances.py")

    def timed_sensor(self, size: Size, pixel_filter: str) -> Any:
        """A plain one, so that the wrapper that samples our Gaussian costs Mitsuba nothing."""
        return plain_sensor(self.export, size, pixel_filter)

    def judged_sensor(self, size: Size, pixel_filter: str) -> Any:
        if pixel_filter == "box" and not self.export["box_filter"]:
            return gaussian_sampling_sensor(self.export, size)
        return self.timed_sensor(size, pixel_filter)

    def filters(self) -> dict[str, str]:
        splats = self.request.splats and not self.export["box_filter"]
        return super().filters() | ({"mitsuba-splat": "gaussian"} if splats else {})


class Unreadable(Exception):
    """Says why Mitsuba does not load a file."""


class Native(Mitsuba):
    """The file as it is, with its own integrator, sampler and filter."""

    def __init__(self, request: Request) -> None:
        super().__init__(request)
        try:
            self.scene = mi.load_file(str(request.trial.scene))
        except RuntimeError as error:
            self.load_with_path(" ".join(str(error).split()).rstrip(".!"))
        self.integrator = self.scene.integrator() or mi.load_dict(plugin("path"))

    def load_with_path(self, first_failure: str) -> None:
        """Research scenes often default to an integrator of their authors' own."""
        try:
            self.scene = mi.load_file(str(self.request.trial.scene), integrator="path")
        except RuntimeError as error:
            raise Unreadable(first_failure) from error
        self.notes.add("it loads only with `-D integrator=path`")

    def timed_sensor(self, size: Size, pixel_filter: str) -> Any:
        sensor = self.scene.sensors()[0]
        settings = mi.traverse(sensor)
        settings["film.size"] = size
        settings.update()
        return sensor


def report(request: Request, row: Row) -> None:
    with request.results.open("a") as file:
        print(json.dumps(row), file=file)


def main() -> None:
    request: Request = pickle.load(sys.stdin.buffer)
    mi.set_variant(request.variant)
    dr.set_thread_count(request.trial.threads)
    try:
        is_native = format_of(request.trial.scene) == "mitsuba"
        mitsuba = Native(request) if is_native else Translated(request)
        for name, pixel_filter in mitsuba.filters().items():
            report(request, mitsuba.measure(name, pixel_filter))
    except Unreadable as why:
        report(request, {"renderer": "mitsuba", "skipped": f"it says: {why}"})
    except NoCounterpart as what:
        report(
            request, {"renderer": "mitsuba", "skipped": f"no counterpart for {what}"}
        )
    # Freeing a scene of many shapes takes seconds.
    os._exit(0)


if __name__ == "__main__":
    main()
