"""Python values as a scene's params, which the library takes as a JSON object."""

import json
import os
from collections.abc import Iterable
from typing import Any

from ._arrays import encode, to_numpy
from ._errors import ArgumentError
from ._library import lib
from ._node import Node


def _to_plain(value: Any) -> Any:
    """What json makes of a value that it does not know."""
    if isinstance(value, (bytes, os.PathLike)):
        return os.fsdecode(value)
    if hasattr(value, "__array__"):
        array = to_numpy(value)
        return (array.astype(float) if array.dtype.kind == "f" else array).tolist()
    if isinstance(value, Node):
        raise TypeError("it cannot take a list of nodes; put them in a render.group")
    if isinstance(value, Iterable):
        return list(value)
    if hasattr(value, "__float__"):
        return float(value)
    raise TypeError(f"it cannot take a {type(value).__name__}")


def _set_param(scene: int, name: str, value: Any) -> int:
    if isinstance(value, (str, bytes, os.PathLike)):
        value = os.fsdecode(value)
        text = encode(value)
        if text.decode(errors="replace") != value:
            # JSON cannot hold a file name that is not UTF-8, but -D can.
            return int(lib.scene_set_param(scene, encode(name), b'"%s"' % text))
    member = json.dumps({name: value}, default=_to_plain, allow_nan=False)
    return int(lib.scene_set_params(scene, member.encode()))


def set_param(scene: int, name: str, value: Any) -> int:
    """Sets a param to anything but a node, and gives the scene's status."""
    try:
        return _set_param(scene, name, value)
    except (TypeError, ValueError) as error:
        raise ArgumentError(f"the param {name!r}: {error}") from None
