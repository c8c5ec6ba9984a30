"""Anything array-like, as the packed numbers that the library's setters take.

The numbers are copied, so a node does not change when its array later does.
"""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError
from ._library import Form

# A setter's name, and its arguments after the node and the property.
Call = tuple[str, tuple[Any, ...]]

_FLOAT64 = 1
_NUMBER_TYPES = {
    np.dtype(name): i for i, name in enumerate(["f4", "f8", "i4", "u4", "i8"])
}
_PIXEL_TYPES = {np.dtype(name): i for i, name in enumerate(["u1", "u2", "f4"])}

_LAST_ROW = np.array([0.0, 0.0, 0.0, 1.0])
_LAST_ROW_BYTES = {kind: _LAST_ROW.astype(kind).tobytes() for kind in _NUMBER_TYPES}
# Inverting a matrix in single precision leaves about this much in its last row.
_ROUNDING = 1e-5


def encode(text: str | bytes | os.PathLike[str]) -> bytes:
    """A string or a path, for C."""
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError("a string cannot hold a NUL character")
    return encoded


def encode_argument(text: str | os.PathLike[str]) -> bytes:
    """The same, where the text is a whole argument of the user's call."""
    try:
        return encode(text)
    except (TypeError, ValueError) as error:
        raise ArgumentError(str(error)) from None


def _from_torch(tensor: Any) -> NDArray[Any]:
    # NumPy has no bfloat16, nor the 8-bit floats.
    if tensor.is_floating_point() and tensor.element_size() < 4:
        tensor = tensor.float()
    return np.asarray(tensor.numpy(force=True))


def to_numpy(value: Any) -> NDArray[Any]:
    """The value on the host. Raises ValueError if its rows differ in length."""
    if hasattr(value, "is_floating_point"):
        return _from_torch(value)
    try:
        return np.asarray(value)
    except (TypeError, RuntimeError):
        # It is on a card, or it holds tensors that are, or that have gradients.
        if hasattr(value, "__dlpack__"):
            return np.from_dlpack(value, device="cpu")
        return np.asarray([to_numpy(item) for item in value])


def _to_reals(array: NDArray[Any]) -> NDArray[np.float64]:
    if array.dtype.kind in "cmMSU":
        raise TypeError(f"it takes real numbers, not {array.dtype}")
    return array.astype(np.float64, copy=False)


def _pack_matrix(array: NDArray[Any]) -> Call:
    data, kind = array.tobytes(), array.dtype
    if (
        array.size == 16
        and kind in _NUMBER_TYPES
        and data.endswith(_LAST_ROW_BYTES[kind])
    ):
        return "set_array", (_NUMBER_TYPES[kind], data, 16, 0)
    data = _to_reals(array).tobytes()
    if array.size == 12 or abs(np.frombuffer(data)[12:] - _LAST_ROW).max() <= _ROUNDING:
        data = data[: 12 * _LAST_ROW.itemsize] + _LAST_ROW.tobytes()
    return "set_array", (_FLOAT64, data, 16, 0)


def pack_array(array: NDArray[Any], forms: int) -> Call:
    """The call that sets a list of numbers, or of rows of them."""
    shape = array.shape
    if forms & Form.MATRIX and shape in ((4, 4), (3, 4), (16,)):
        return _pack_matrix(array)
    if array.size == 0 or (forms & Form.VECTOR and array.size == max(shape)):
        shape = (array.size,)
    if len(shape) > 2 or (forms & Form.MATRIX and len(shape) == 2):
        raise ValueError(f"it cannot take an array of shape {shape}")
    if array.dtype not in _NUMBER_TYPES:
        array = _to_reals(array)
    columns = shape[1] if len(shape) == 2 else 0
    return "set_array", (_NUMBER_TYPES[array.dtype], array.tobytes(), shape[0], columns)


def pack_ragged(rows: list[Any]) -> Call:
    """The call that sets rows of different lengths."""
    if not all(hasattr(row, "__len__") for row in rows):
        raise ValueError("its items must be all numbers, or all lists")
    lengths = np.array([len(row) for row in rows], np.uint32)
    numbers = _to_reals(to_numpy([number for row in rows for number in row]))
    if numbers.shape != (lengths.sum(),):
        raise ValueError("its lists are nested too deeply")
    return "set_ragged_array", (
        _FLOAT64,
        numbers.tobytes(),
        len(rows),
        lengths.tobytes(),
    )


def _to_pixel_type(array: NDArray[Any]) -> NDArray[Any]:
    native = array.dtype.newbyteorder("=")
    if native in _PIXEL_TYPES:
        return array.astype(native, copy=False)
    if array.dtype.kind in "iu" and array.max(initial=0) > 1:
        raise TypeError(
            f"an array of {array.dtype} does not say which value is white; "
            "convert it to uint8, uint16 or float32"
        )
    return _to_reals(array).astype(np.float32)


def pack_pixels(value: Any) -> Call:
    """The call that sets an image of [height, width] or [height, width, channels]."""
    if getattr(value, "mode", None) in ("P", "PA", "CMYK", "YCbCr", "HSV", "LAB"):
        # NumPy would get a Pillow image's palette indices or inks, not its colours.
        value = value.convert("RGBA")
    array = to_numpy(value)
    if array.ndim not in (2, 3) or (array.ndim == 3 and not 1 <= array.shape[2] <= 4):
        raise ValueError(
            "it takes [height, width] or [height, width, 1 to 4 channels], "
            f"not an array of shape {array.shape}"
        )
    array = _to_pixel_type(array)
    height, width, channels = (*array.shape, 1)[:3]
    kind = _PIXEL_TYPES[array.dtype]
    return "set_pixels", (kind, array.tobytes(), height, width, channels)
