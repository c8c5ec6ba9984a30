"""A render_image: its lifetime, and the calls on it."""

import ctypes
import itertools
import os
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ._dlpack import Floats
from ._driver import FORK_ADVICE
from ._errors import DeviceError, error_of
from ._library import ON_HOST, Config, MessageCallback, lib
from ._messages import Messages


class Image:
    """Frees the image once no Images, Array, NumPy view or tensor needs it."""

    def __init__(self, pointer: int, threads: int) -> None:
        self._pointer = pointer
        self._threads = threads
        self._process = os.getpid()
        # At exit, __del__ may run after this module's names have gone.
        self._getpid = os.getpid
        self._free = lib.image_free
        self.card: int = lib.image_card(pointer)
        self.views: int = lib.image_views(pointer)

    def __del__(self) -> None:
        if self.card < 0 or self._getpid() == self._process:
            self._free(self._pointer)

    def __reduce__(self) -> NoReturn:
        raise TypeError("images cannot be pickled, but dict(images) can")

    def _check_reachable(self) -> None:
        if self.card >= 0 and os.getpid() != self._process:
            raise DeviceError(f"a card's images do not survive a fork; {FORK_ADVICE}")

    def _call(self, function: Any, *arguments: Any) -> None:
        """Uses a renderer of its own, since the image's may be busy or closed."""
        self._check_reachable()
        config = Config(ctypes.sizeof(Config), threads=self._threads)
        messages = Messages()
        config.message = MessageCallback(messages.keep)
        renderer = lib.renderer_create(config)
        try:
            if status := function(renderer, self._pointer, *arguments):
                raise error_of(status, lib.error(renderer))
        finally:
            lib.renderer_free(renderer)
        messages.give(stacklevel=4)

    def layers(self) -> list[str]:
        """The names of its layers."""
        names = (lib.image_layer(self._pointer, i) for i in itertools.count())
        return [name.decode() for name in itertools.takewhile(bool, names)]

    def shape(self, layer: str) -> tuple[int, ...]:
        """[views, height, width, channels], or [..., bins, 3]."""
        size = lib.image_height(self._pointer), lib.image_width(self._pointer)
        channels = lib.image_channels(self._pointer, layer.encode())
        pixel = (channels // 3, 3) if layer == "transient" else (channels,)
        return (self.views, *size, *pixel)

    def pixels(self, layer: str) -> Floats:
        """The layer's own memory, wherever that is."""
        self._check_reachable()
        address = lib.image_pixels(self._pointer, layer.encode())
        return Floats(self, address, self.shape(layer))

    def read(self, layer: str) -> NDArray[np.float32]:
        """A copy of the layer on the host."""
        array = np.empty(self.shape(layer), np.float32)
        self._call(
            lib.read_layer, layer.encode(), ON_HOST, array.ctypes.data, array.size
        )
        return array

    def cameras(self) -> dict[str, NDArray[np.float32]]:
        """Each view's matrix and intrinsics."""
        matrices, intrinsics = np.zeros((self.views, 4, 4)), np.zeros((self.views, 4))
        first_matrix, first_intrinsics = matrices.ctypes.data, intrinsics.ctypes.data
        for view in range(self.views):
            lib.image_camera(
                self._pointer,
                view,
                first_matrix + view * matrices.strides[0],
                first_intrinsics + view * intrinsics.strides[0],
            )
        return {
            "camera_to_world": matrices.astype(np.float32),
            "intrinsics": intrinsics.astype(np.float32),
        }

    def stats(self) -> bytes:
        """The line of JSON."""
        return bytes(lib.image_stats(self._pointer))

    def save(self, paths: list[bytes]) -> None:
        """Writes the files."""
        names = (ctypes.c_char_p * len(paths))(*paths)
        self._call(lib.save_images, names, len(paths))
