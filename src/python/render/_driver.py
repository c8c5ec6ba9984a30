"""The little of NVIDIA's driver that the library does not do for the package."""

import contextlib
import ctypes
import functools
import os
import sys
from collections.abc import Iterator
from ctypes import byref, c_char_p, c_int, c_size_t, c_void_p
from typing import Any

from ._errors import DeviceError

_SONAME = "libcuda.so.1"
_NOT_INITIALIZED = 3
_IMPORTED_BY = os.getpid()

FORK_ADVICE = (
    "start worker processes with 'spawn', as in DataLoader(..., "
    "multiprocessing_context='spawn'), or render in the main process"
)


def check_not_forked_from_cuda() -> None:
    """Fails in a forked child whose parent had used CUDA, which then finds no card."""
    if os.getpid() == _IMPORTED_BY:
        return
    try:
        driver = ctypes.CDLL(_SONAME, mode=os.RTLD_NOLOAD)
    except OSError:
        return
    if driver.cuInit(0) == _NOT_INITIALIZED:
        raise DeviceError(f"CUDA does not survive a fork; {FORK_ADVICE}")


@functools.cache
def _driver() -> ctypes.CDLL:
    try:
        return ctypes.CDLL(_SONAME)
    except OSError as error:
        raise BufferError(f"there is no card to copy to: {error}") from None


def _call(name: str, *arguments: Any) -> None:
    if status := getattr(_driver(), name)(*arguments):
        text = c_char_p()
        _driver().cuGetErrorString(status, byref(text))
        raise DeviceError(f"{name}: {(text.value or b'it failed').decode()}")


@functools.cache
def _primary_context(card: int) -> c_void_p:
    """The context that the library and torch use too. It is kept for the process."""
    device, context = c_int(), c_void_p()
    _call("cuInit", 0)
    _call("cuDeviceGet", byref(device), card)
    _call("cuDevicePrimaryCtxRetain", byref(context), device)
    return context


@contextlib.contextmanager
def _on_card(card: int) -> Iterator[None]:
    _call("cuCtxPushCurrent_v2", _primary_context(card))
    try:
        yield
    finally:
        _call("cuCtxPopCurrent_v2", byref(c_void_p()))


class CardCopy:
    """A copy, on a card, of bytes that are on the host or on any card."""

    # At exit, __del__ may run after this module's names have gone.
    _is_finalizing = staticmethod(sys.is_finalizing)

    def __init__(self, card: int, address: int, size: int) -> None:
        self._card = card
        self._process = os.getpid()
        self._pointer = c_void_p()
        with _on_card(card):
            _call("cuMemAlloc_v2", byref(self._pointer), c_size_t(size))
            _call("cuMemcpy", self._pointer, c_void_p(address), c_size_t(size))
            _call("cuStreamSynchronize", None)
        self.address = self._pointer.value or 0

    def __del__(self) -> None:
        if self._is_finalizing() or not self._pointer or os.getpid() != self._process:
            return
        with contextlib.suppress(DeviceError), _on_card(self._card):
            _call("cuCtxSynchronize")
            _call("cuMemFree_v2", self._pointer)
