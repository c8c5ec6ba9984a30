"""What a render gives: Images, which maps names to Arrays."""

from __future__ import annotations

import functools
import json
import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._arrays import encode_argument
from ._dlpack import CPU, CUDA, Floats, make_capsule
from ._driver import CardCopy
from ._image import Image
from ._scene import Path

_CAMERA_NAMES = ("camera_to_world", "intrinsics")


class Array:
    """One array of float32 from a render, on the host or on the card that made it.

    `numpy.asarray` gives it on the host, and `torch.from_dlpack` and the like give it
    where it is. Neither copies more than it must, so what they give may share memory
    with this array; they keep that memory alive.
    """

    __module__ = "render"

    dtype = np.dtype(np.float32)

    def __init__(self, source: tuple[Image, str] | NDArray[np.float32]) -> None:
        self._source = source
        self._card = source[0].card if isinstance(source, tuple) else -1

    @property
    def shape(self) -> tuple[int, ...]:
        """Its lengths, of which the first is the number of views."""
        source = self._source
        return source[0].shape(source[1]) if isinstance(source, tuple) else source.shape

    @property
    def ndim(self) -> int:
        """The number of its axes."""
        return len(self.shape)

    @property
    def device(self) -> str:
        """Where it is: "cpu", or a card such as "cuda:0"."""
        return f"cuda:{self._card}" if self._card >= 0 else "cpu"

    def __repr__(self) -> str:
        return f"<render.Array of float32 {list(self.shape)} on {self.device}>"

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: Any) -> Any:
        """Indexes it with NumPy, on the host."""
        return self._indexed[index]

    def __reduce__(self) -> tuple[Any, ...]:
        return Array, (np.asarray(self),)

    @functools.cached_property
    def _indexed(self) -> NDArray[Any]:
        """Kept, so that a loop over the views copies them from the card once."""
        return np.asarray(self)

    def _own_memory(self) -> Floats:
        source = self._source
        if isinstance(source, tuple):
            return source[0].pixels(source[1])
        return Floats(source, source.ctypes.data, source.shape)

    def _copy_to_host(self) -> NDArray[np.float32]:
        if self._card >= 0 and isinstance(self._source, tuple):
            return self._source[0].read(self._source[1])
        return np.array(self._own_memory())

    def _copy_to_card(self, card: int) -> Floats:
        memory = self._own_memory()
        copy = CardCopy(
            card, memory.address, math.prod(self.shape) * self.dtype.itemsize
        )
        return Floats(copy, copy.address, self.shape)

    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[Any]:
        """The array on the host, for NumPy."""
        converts = dtype is not None and np.dtype(dtype) != self.dtype
        if copy is False and (converts or self._card >= 0):
            raise ValueError(f"NumPy cannot have {self} like that without a copy")
        is_shared = self._card < 0 and not copy
        array = np.asarray(self._own_memory()) if is_shared else self._copy_to_host()
        return np.asarray(array, dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        """DLPack's type and index of the device that it is on."""
        return (CUDA, self._card) if self._card >= 0 else (CPU, 0)

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """A DLPack capsule. The pixels are complete, so no `stream` has to wait."""
        kind, index = map(int, dl_device or self.__dlpack_device__())
        device = (kind, 0 if kind == CPU else index)
        moves = device != self.__dlpack_device__()
        if kind not in (CPU, CUDA) or (moves and copy is False):
            without = " without a copy" if kind in (CPU, CUDA) else ""
            raise BufferError(f"{self} cannot go to DLPack's device {device}{without}")
        if not moves and not copy:
            return make_capsule(self._own_memory(), device, max_version, False)
        memory = self._copy_to_host() if kind == CPU else self._copy_to_card(index)
        return make_capsule(memory, device, max_version, True)


class Images(Mapping[str, Array]):
    """The result of one render. It does not depend on its renderer.

    "rgba" and the layers that the film asks for are [views, height, width, channels],
    top row first; "transient" is [views, height, width, bins, 3]. "rgba" is linear and
    premultiplied. "camera_to_world", [views, 4, 4], and "intrinsics", [views, 4] of fx,
    fy, cx and cy, are always on the host.
    """

    __module__ = "render"

    def __init__(self, image: Image) -> None:
        self._image = image
        self._layers = {name: Array((image, name)) for name in image.layers()}

    @functools.cached_property
    def _cameras(self) -> dict[str, Array]:
        return {name: Array(array) for name, array in self._image.cameras().items()}

    def __getitem__(self, name: str) -> Array:
        if name in self._layers:
            return self._layers[name]
        if name in _CAMERA_NAMES:
            return self._cameras[name]
        raise KeyError(
            f"there is no {name!r} among {', '.join(self)}; a film's aovs add layers"
        )

    def __iter__(self) -> Iterator[str]:
        return iter((*self._layers, *_CAMERA_NAMES))

    def __len__(self) -> int:
        return len(self._layers) + len(_CAMERA_NAMES)

    def __repr__(self) -> str:
        views, height, width, _ = self["rgba"].shape
        return f"<render.Images, {views} of {width}x{height}: {', '.join(self)}>"

    @functools.cached_property
    def stats(self) -> dict[str, Any]:
        """The record that the command's --stats writes."""
        return dict(json.loads(self._image.stats()))

    def save(self, path: Path, *more: Path) -> None:
        """Writes what the command's -o would: .exr, .png, .jpg, .npz or .json.

        With several views, a picture's name needs "{view}" for the view's number. A
        .json lists the first picture that is saved in the same call.
        """
        self._image.save([encode_argument(each) for each in (path, *more)])
