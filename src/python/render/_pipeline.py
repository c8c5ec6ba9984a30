"""The iterator of Renderer.render_many."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ._errors import DeviceError
from ._results import Images
from ._worker import Task, Worker

# One scene for each of two workers, and one to start while the caller has an image.
_LOOKAHEAD = 3


class _Submission(NamedTuple):
    worker: Worker
    task: Task


class Pipeline(Iterator[Images]):
    """Gives the images of many scenes in order, and works a few scenes ahead.

    A scene that fails raises at its own turn, and `next` then goes on with the one after
    it. Dropping or closing the iterator cancels what it has begun.
    """

    __module__ = "render"

    def __init__(
        self,
        scenes: Iterator[Any],
        prepare: Callable[[Any], Task],
        own_worker: Callable[[], Worker],
        start_helper: Callable[[], Worker] | None,
    ) -> None:
        self._scenes = scenes
        self._prepare = prepare
        self._own_worker = own_worker
        self._start_helper = start_helper
        self._helper: Worker | None = None
        self._is_helpers_turn = False
        self._pending: deque[_Submission | Exception] = deque()

    def __next__(self) -> Images:
        self._own_worker()  # fails if the renderer is closed, or is a parent's
        self._look_ahead()
        if not self._pending:
            self.close()
            raise StopIteration
        self._wait_for_first()
        first = self._pending.popleft()
        try:
            if isinstance(first, Exception):
                raise first
            return Images(first.task.result(stacklevel=2))
        finally:
            # A cycle through the traceback would keep a dropped iterator at work.
            del first

    def close(self) -> None:
        """Cancels the scenes that it has begun, and takes no more."""
        self._scenes = iter(())
        self._cancel_pending()
        self._pending.clear()
        if self._helper:
            self._helper.stop()

    def __del__(self) -> None:
        self.close()

    def _look_ahead(self) -> None:
        """Copies each scene as it is taken, so a generator may reuse its arrays."""
        for _ in range(_LOOKAHEAD - len(self._pending)):
            try:
                self._pending.append(self._submit(self._prepare(next(self._scenes))))
            except StopIteration:
                return
            except Exception as error:  # noqa: BLE001 - it is raised at its turn
                self._pending.append(error)

    def _submit(self, task: Task) -> _Submission:
        """Two workers take turns, so that one loads while the other samples."""
        worker = self._own_worker()
        # A render that is timed must have the device to itself.
        if self._start_helper and self._is_helpers_turn and not task.options.time_limit:
            worker = self._helper = self._helper or self._start_helper()
        self._is_helpers_turn = not self._is_helpers_turn
        worker.submit(task)
        return _Submission(worker, task)

    def _wait_for_first(self) -> None:
        first = self._pending[0]
        if isinstance(first, Exception):
            return
        try:
            first.task.wait()
        except BaseException:
            self.close()
            raise
        if self._helper and isinstance(first.task.outcome, DeviceError):
            self._go_on_alone(self._helper)
            self._wait_for_first()

    def _go_on_alone(self, helper: Worker) -> None:
        """A scene that does not fit beside another may well fit by itself."""
        self._cancel_pending()
        self._helper = self._start_helper = None
        helper.close()
        for i, each in enumerate(list(self._pending)):
            if isinstance(each, _Submission):
                again = Task(each.task.scene, each.task.frame, each.task.options)
                self._pending[i] = self._submit(again)

    def _cancel_pending(self) -> None:
        for each in self._pending:
            if not isinstance(each, Exception):
                each.worker.cancel(each.task)
