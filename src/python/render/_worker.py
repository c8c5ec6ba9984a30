"""A render_renderer, and the thread that calls it.

Python handles signals only on its main thread, and not while that is inside C. So the
caller's thread merely waits for a worker, and Ctrl-C can interrupt it.
"""

from __future__ import annotations

import atexit
import ctypes
import math
import os
import queue
import threading
import time
from typing import cast

from ._image import Image
from ._library import Config, MessageCallback, Options, lib
from ._messages import Messages
from ._scene import BuiltScene

# A signal that another thread receives does not end a wait, so waits are this short.
_WAIT_SECONDS = 0.1
# Sampling ends well within this. A step of loading may not, but it can be left to run.
_EXIT_SECONDS = 2.0
_OK = 0
_CANCELLED = 4

CLOSED = "the renderer is closed"

_running: set[Worker] = set()


class Task:
    """One render or conversion, from its submission to its outcome."""

    def __init__(self, scene: BuiltScene, frame: int, options: Options) -> None:
        self.scene = scene
        self.frame = frame
        self.options = options
        self.converted_scene: bytes | None = None  # the path, for a conversion
        self.is_cancelled = False
        self.done = threading.Event()
        self.messages = Messages()
        self.outcome: Image | Exception | None = ValueError(CLOSED)

    def wait(self) -> None:
        """Returns once the worker has done with it."""
        while not self.done.wait(_WAIT_SECONDS):
            pass

    def result(self, stacklevel: int) -> Image:
        """As `conclude`, and gives its image."""
        self.conclude(stacklevel + 1)
        return cast(Image, self.outcome)

    def conclude(self, stacklevel: int) -> None:
        """Passes on its messages, as from the caller, and raises if it failed."""
        self.messages.give(stacklevel + 1)
        if not isinstance(self.outcome, Exception):
            return
        try:
            raise self.outcome
        finally:
            # The traceback leads back here, and the cycle would keep the scene's arrays.
            del self.outcome


class Worker:
    """Renders tasks one at a time, in the order of their submission."""

    def __init__(self, config: Config) -> None:
        self._tasks: queue.SimpleQueue[Task | None] = queue.SimpleQueue()
        # Reentrant, since a finalizer may cancel or stop in the middle of a submission.
        self._lock = threading.RLock()
        self._current: Task | None = None
        self._is_stopped = False
        self._process = os.getpid()
        # The library polls this flag from C, and so never waits for Python's lock.
        self._cancel = ctypes.c_bool(False)
        self._config = Config.from_buffer_copy(config)
        self._config.user = ctypes.addressof(self._cancel)
        self._config.is_cancelled = ctypes.cast(lib.is_flag_set, ctypes.c_void_p)
        self._config.message = MessageCallback(self._keep_message)
        self._thread = threading.Thread(target=self._serve, name="render", daemon=True)
        _running.add(self)
        self._thread.start()

    @property
    def is_inherited(self) -> bool:
        """Whether this is a forked child, which has none of the parent's threads."""
        return os.getpid() != self._process

    @property
    def is_busy(self) -> bool:
        """Whether it is in the middle of a task."""
        return self._current is not None

    def submit(self, task: Task) -> None:
        """Queues the task."""
        with self._lock:
            if self._is_stopped:
                raise ValueError(CLOSED)
            self._tasks.put(task)

    def cancel(self, task: Task) -> None:
        """Has the task skipped, or ended early. Does not wait."""
        if self._is_stopped or self.is_inherited:
            return
        with self._lock:
            task.is_cancelled = True
            if task is self._current:
                self._cancel.value = True

    def stop(self) -> None:
        """Cancels every task, after which the thread frees the renderer and ends."""
        if self._is_stopped or self.is_inherited:
            return
        with self._lock:
            self._is_stopped = self._cancel.value = True
            self._tasks.put(None)

    def close(self, patience: float = math.inf) -> None:
        """Stops, and waits up to so many seconds until the renderer has been freed."""
        self.stop()
        if self.is_inherited:
            return
        deadline = time.monotonic() + patience
        while self._thread.is_alive() and time.monotonic() < deadline:
            self._thread.join(_WAIT_SECONDS)

    def _keep_message(self, user: int, kind: int, lines: bytes) -> None:
        if self._current:
            self._current.messages.keep(user, kind, lines)

    def _serve(self) -> None:
        renderer = lib.renderer_create(self._config)
        while self._serve_next(renderer):
            pass
        lib.renderer_free(renderer)
        _running.discard(self)

    def _serve_next(self, renderer: int) -> bool:
        """A function of its own, so that an idle thread holds no task's image."""
        task = self._tasks.get()
        if task is None:
            return False
        with self._lock:
            self._current = task
            self._cancel.value = self._is_stopped or task.is_cancelled
        try:
            if not self._cancel.value:
                self._render(renderer, task)
        except Exception as error:  # noqa: BLE001 - the caller raises it
            task.outcome = error
        self._current = None
        task.done.set()
        return True

    def _render(self, renderer: int, task: Task) -> None:
        image = ctypes.c_void_p()
        arguments = renderer, task.scene.pointer, task.frame, task.options
        if task.converted_scene is None:
            status = lib.to_image(*arguments, image)
        else:
            status = lib.convert(*arguments, task.converted_scene)
        if image.value:
            task.outcome = Image(image.value, self._config.threads)
        elif status == _OK:
            task.outcome = None
        elif status != _CANCELLED:
            task.outcome = task.scene.error(status, lib.error(renderer))


@atexit.register
def _close_all() -> None:
    """A render must not go on while the process takes Python and CUDA apart."""
    workers = list(_running)
    for worker in workers:
        worker.stop()
    for worker in workers:
        worker.close(_EXIT_SECONDS if worker.is_busy else math.inf)
