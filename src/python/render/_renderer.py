"""Renderer, the package's way in."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypedDict

from ._arrays import encode_argument
from ._driver import FORK_ADVICE, check_not_forked_from_cuda
from ._errors import ArgumentError, DeviceError
from ._library import DEVICES, Config
from ._options import INT32_MAX, make_config, make_options, whole_number
from ._pipeline import Pipeline
from ._results import Images
from ._scene import BuiltScene, Path, Scene
from ._worker import CLOSED, Task, Worker

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack  # noqa: UP035 - for Python 3.10


class _Settings(TypedDict, total=False):
    """The keyword arguments of Renderer.render."""

    params: Mapping[str, Any] | None
    size: int | Sequence[int] | None
    samples: int | None
    frame: int
    seed: int | None
    crop: Sequence[int] | None
    time_limit: float | None
    cameras: Path | None
    search_folders: Path | Iterable[Path]
    keep_on_card: bool


def _check_names(settings: Mapping[str, Any]) -> None:
    for name in settings.keys() - _Settings.__annotations__.keys():
        known = ", ".join(_Settings.__annotations__)
        raise ArgumentError(f"a render has no setting {name!r}; it has {known}")


def _make_task(scene: Scene, settings: Mapping[str, Any]) -> Task:
    _check_names(settings)
    frame = whole_number("frame", settings.get("frame", 1), 0, INT32_MAX)
    options = make_options(settings)
    folders = settings.get("search_folders") or ()
    if isinstance(folders, (str, os.PathLike)):
        folders = [folders]
    return Task(BuiltScene(scene, settings.get("params"), folders), frame, options)


def _make_job_task(job: Any, shared: Mapping[str, Any]) -> Task:
    """A job is a scene, or a dict of "scene" and settings that override the shared."""
    if not isinstance(job, Mapping):
        return _make_task(job, shared)
    if "scene" not in job:
        raise ArgumentError("a dict among the scenes needs a 'scene'")
    params = {**(shared.get("params") or {}), **(job.get("params") or {})}
    settings = {**shared, **job, "params": params}
    return _make_task(settings.pop("scene"), settings)


def _run(worker: Worker, task: Task) -> None:
    try:
        worker.submit(task)
        task.wait()
    except BaseException:
        worker.cancel(task)
        raise


class Renderer:
    """A device, and a cache of what earlier scenes loaded and built.

    Keep one for many scenes: it stays usable after any failure. Threads may share it,
    and then take turns. The device is opened by the first render.

    Args:
        device: "auto" takes a card if there is one; else "cpu", "cuda", "cuda:1" and so
            on, or a torch.device.
        threads: How many to use on the host. By default, all that are available.
        cache_bytes: The most to keep of what the current scene does not use, on the host
            and again on the device. By default 1 GiB, or a sixteenth of the memory.
        device_bytes: The most of the device's memory to take, for a card that is shared.
        strict: Whether a warning is a SceneError.
    """

    __module__ = "render"

    _worker: Worker | None = None

    def __init__(
        self,
        device: object = "auto",
        *,
        threads: int | None = None,
        cache_bytes: int | None = None,
        device_bytes: int | None = None,
        strict: bool = False,
    ) -> None:
        config = make_config(device, threads, cache_bytes, device_bytes, strict)
        self.__setstate__(bytes(config))

    def __getstate__(self) -> bytes:
        """A renderer is pickled as its settings, so a spawned process gets a new one."""
        return bytes(self._config)

    def __setstate__(self, config: bytes) -> None:
        self._config = Config.from_buffer_copy(config)
        self._lock = threading.Lock()
        self._workers: weakref.WeakSet[Worker] = weakref.WeakSet()
        self._is_closed = False

    def render(
        self,
        scene: Scene,
        *,
        params: Mapping[str, Any] | None = None,
        size: int | Sequence[int] | None = None,
        samples: int | None = None,
        frame: int = 1,
        seed: int | None = None,
        crop: Sequence[int] | None = None,
        time_limit: float | None = None,
        cameras: Path | None = None,
        search_folders: Path | Iterable[Path] = (),
        keep_on_card: bool = True,
    ) -> Images:
        """Renders one frame of a scene, from each of its views.

        Other threads run meanwhile, and Ctrl-C cancels it.

        Args:
            scene: The path of a .scn, .pbrt or .xml scene or of a model; a node; or a list
                of nodes, `render.include(path)` and `render.source(text)`.
            params: Values for the scene's `param`s: numbers, bools, strings, paths,
                lists or arrays of those, and nodes. A string is never an expression.
            size: (width, height), or one number for both, in place of the film's.
            samples: Paths for each pixel, in place of the film's.
            frame: The value of the scene's `frame`.
            seed: Picks the noise pattern, in place of the film's.
            crop: (x, y, width, height) of the only pixels to render, from the top left.
            time_limit: The seconds after which sampling stops.
            cameras: A transforms.json, whose views replace the scene's.
            search_folders: Where else to look for includes and assets.
            keep_on_card: False moves a card's images to the host, to hold many of them.

        Raises:
            SceneError: The scene, an asset or an argument is wrong.
            DeviceError: There is no such device, or memory ran out.
        """
        worker = self._own_worker()
        settings = _Settings(
            params=params,
            size=size,
            samples=samples,
            frame=frame,
            seed=seed,
            crop=crop,
            time_limit=time_limit,
            cameras=cameras,
            search_folders=search_folders,
            keep_on_card=keep_on_card,
        )
        task = _make_task(scene, settings)
        _run(worker, task)
        return Images(task.result(stacklevel=2))

    def convert(
        self,
        scene: Scene,
        path: Path,
        *,
        params: Mapping[str, Any] | None = None,
        size: int | Sequence[int] | None = None,
        samples: int | None = None,
        frame: int = 1,
        seed: int | None = None,
        search_folders: Path | Iterable[Path] = (),
    ) -> None:
        """Writes one frame of a scene as a .scn, as `render --convert` does.

        Large meshes and arrays of pixels go into files beside it. The other arguments
        and the errors are those of `render`, and no device is opened.
        """
        worker = self._own_worker()
        settings = _Settings(
            params=params,
            size=size,
            samples=samples,
            frame=frame,
            seed=seed,
            search_folders=search_folders,
        )
        task = _make_task(scene, settings)
        task.converted_scene = encode_argument(path)
        _run(worker, task)
        task.conclude(stacklevel=2)

    def render_many(
        self,
        scenes: Iterable[Scene | Mapping[str, Any]],
        **settings: Unpack[_Settings],
    ) -> Pipeline:
        """Renders scenes in order, and loads the next ones while one is rendered.

        It takes up to three scenes ahead of the one that it gives, so `scenes` may be
        endless. A failure is raised at its own scene's turn, and `next` then goes on.

        Args:
            scenes: Each is a scene, or a dict of `render`'s arguments for that scene
                alone, such as {"scene": "rig.scn", "params": {"file": "chair.glb"}}.
            **settings: The keyword arguments of `render`, for all of them.
        """
        if isinstance(scenes, (str, Mapping)) or not isinstance(scenes, Iterable):
            raise ArgumentError("render_many takes a list of scenes, or a generator")
        _check_names(settings)
        self._own_worker()
        # A second renderer would take as much of the device again.
        is_shared = self._config.device_bytes > 0
        return Pipeline(
            iter(scenes),
            lambda job: _make_job_task(job, settings),
            self._own_worker,
            None if is_shared else self._start_worker,
        )

    def close(self) -> None:
        """Cancels any render, and frees the device and the cache. Images stay valid."""
        for worker in self._stop():
            worker.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        # After Ctrl-C, nobody wants to wait for a large file to finish loading.
        if kind is KeyboardInterrupt:
            self._stop()
        else:
            self.close()

    def __del__(self) -> None:
        if self._worker:
            self._worker.stop()

    def _stop(self) -> list[Worker]:
        self._is_closed = True
        workers = list(self._workers)
        for worker in workers:
            worker.stop()
        return workers

    def _start_worker(self) -> Worker:
        if self._config.device != DEVICES["cpu"]:
            check_not_forked_from_cuda()
        worker = Worker(self._config)
        self._workers.add(worker)
        return worker

    def _own_worker(self) -> Worker:
        if self._is_closed:
            raise ValueError(CLOSED)
        if self._worker and self._worker.is_inherited:
            raise DeviceError(
                "a renderer that has been used does not survive a fork; "
                f"make one in each process, {FORK_ADVICE}"
            )
        with self._lock:
            self._worker = self._worker or self._start_worker()
            return self._worker
