"""The settings of a renderer and of a render, checked, since ctypes would wrap them."""

import ctypes
import math
import operator
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ._arrays import encode_argument
from ._errors import ArgumentError
from ._library import DEVICES, MAX_SIDE, MAX_THREADS, Config, Options

INT32_MAX = 2**31 - 1
UINT32_MAX = 2**32 - 1
SIZE_MAX = 2**63 - 1


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """The value as an int. A float such as 4e9 will do if it is whole."""
    try:
        is_whole = isinstance(value, float) and value.is_integer()
        number = int(value) if is_whole else operator.index(value)
    except TypeError:
        number = None
    if number is None or not low <= number <= high:
        raise ArgumentError(
            f"{name} must be a whole number from {low} to {high}, not {value!r}"
        )
    return number


def _or_zero(name: str, value: Any, high: int) -> int:
    """Zero is how the library's structs say "the default"."""
    return 0 if value is None else whole_number(name, value, 1, high)


def _items(name: str, value: Any, parts: tuple[str, ...]) -> list[Any]:
    items = list(value) if isinstance(value, Iterable) else []
    if len(items) != len(parts):
        raise ArgumentError(f"{name} must be ({', '.join(parts)}), not {value!r}")
    return items


def make_config(
    device: object, threads: Any, cache_bytes: Any, device_bytes: Any, strict: bool
) -> Config:
    """A render_config, without callbacks."""
    match = re.fullmatch(r"(auto|cpu|cuda(?=:|$))(?:(?<=cuda):(\d{1,9}))?", str(device))
    if not match:
        raise ArgumentError(
            f"device must be 'auto', 'cpu', 'cuda' or such as 'cuda:1', not {device!r}"
        )
    config = Config(ctypes.sizeof(Config), DEVICES[match[1]], int(match[2] or 0))
    config.threads = _or_zero("threads", threads, MAX_THREADS)
    config.device_bytes = _or_zero("device_bytes", device_bytes, SIZE_MAX)
    if cache_bytes is not None:
        config.cache_bytes = max(
            whole_number("cache_bytes", cache_bytes, 0, SIZE_MAX), 1
        )
    config.strict = bool(strict)
    return config


def _seconds(value: Any) -> float:
    seconds = float(value) if hasattr(value, "__float__") else math.nan
    if not seconds > 0:
        raise ArgumentError(f"time_limit must be above 0 seconds, not {value!r}")
    return seconds


def make_options(settings: Mapping[str, Any]) -> Options:
    """A render_options, from the keyword arguments of Renderer.render."""
    options = Options(ctypes.sizeof(Options))
    options.keep_on_card = bool(settings.get("keep_on_card", True))
    options.samples = _or_zero("samples", settings.get("samples"), INT32_MAX)
    if (size := settings.get("size")) is not None:
        is_square = not isinstance(size, Iterable) or getattr(size, "ndim", 1) == 0
        sides = [size, size] if is_square else _items("size", size, ("width", "height"))
        options.width = whole_number("the width", sides[0], 1, MAX_SIDE)
        options.height = whole_number("the height", sides[1], 1, MAX_SIDE)
    if (seed := settings.get("seed")) is not None:
        options.has_seed = True
        options.seed = whole_number("seed", seed, 0, UINT32_MAX)
    if (crop := settings.get("crop")) is not None:
        x, y, width, height = _items("crop", crop, ("x", "y", "width", "height"))
        options.crop_x = whole_number("the crop's x", x, 0, MAX_SIDE)
        options.crop_y = whole_number("the crop's y", y, 0, MAX_SIDE)
        options.crop_width = whole_number("the crop's width", width, 1, MAX_SIDE)
        options.crop_height = whole_number("the crop's height", height, 1, MAX_SIDE)
    if (time_limit := settings.get("time_limit")) is not None:
        options.time_limit = _seconds(time_limit)
    if (cameras := settings.get("cameras")) is not None:
        options.cameras = encode_argument(cameras)
    return options
