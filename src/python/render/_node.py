"""Nodes, and how a Python value becomes the setting of a property.

A node records the calls that will build it. So it belongs to no scene, and can be used
in any number of them, on any thread, or pickled.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Call, encode, pack_array, pack_pixels, pack_ragged, to_numpy
from ._library import Form

Operand: TypeAlias = "Node | ArrayLike"
Children: TypeAlias = "Node | Iterable[Children]"


class Node:
    """One node of a scene, as a function such as `render.sphere` makes it.

    It never changes. Textures take arithmetic, as in `render.noise() * [1, 0.5, 0]`.
    """

    __module__ = "render"
    __slots__ = ("_children", "_origin", "_parts", "_settings", "_type")
    # Makes `array * node` one node, rather than an array of them.
    __array_ufunc__ = None

    def __init__(
        self,
        type_name: bytes,
        settings: list[tuple[bytes, Call]],
        children: tuple[Node, ...] = (),
        origin: tuple[str, int] | None = None,
    ) -> None:
        self._type = type_name
        self._settings = settings
        self._children = children
        self._origin = origin
        # All the nodes that must be built before it.
        self._parts = children
        for _, (setter, arguments) in settings:
            if setter in NODE_SETTERS:
                self._parts += arguments[0]

    @property
    def type(self) -> str:
        """The name of its type, such as "sphere"."""
        return self._type.decode()

    def __repr__(self) -> str:
        words = [f"{len(self._children)} children"] if self._children else []
        words += [f"{name.decode()}=..." for name, _ in self._settings]
        return f"render.{self.type}({', '.join(words)})"

    def __add__(self, other: Operand) -> Node:
        return _math("+", self, other)

    def __radd__(self, other: Operand) -> Node:
        return _math("+", other, self)

    def __sub__(self, other: Operand) -> Node:
        return _math("-", self, other)

    def __rsub__(self, other: Operand) -> Node:
        return _math("-", other, self)

    def __mul__(self, other: Operand) -> Node:
        return _math("*", self, other)

    def __rmul__(self, other: Operand) -> Node:
        return _math("*", other, self)

    def __truediv__(self, other: Operand) -> Node:
        return _math("/", self, other)

    def __rtruediv__(self, other: Operand) -> Node:
        return _math("/", other, self)

    def __mod__(self, other: Operand) -> Node:
        return _math("%", self, other)

    def __rmod__(self, other: Operand) -> Node:
        return _math("%", other, self)

    def __pow__(self, other: Operand) -> Node:
        return _math("pow", self, other)

    def __rpow__(self, other: Operand) -> Node:
        return _math("pow", other, self)

    def __neg__(self) -> Node:
        return _math("*", self, -1)

    def __abs__(self) -> Node:
        return _math("abs", self)


# The first argument of each of these is a tuple of nodes.
NODE_SETTERS = frozenset(["set_node", "set_nodes", "set_named_nodes"])

_OPERAND = Form.NUMBER | Form.VECTOR | Form.NODE


def _math(operation: str, *operands: Any) -> Node:
    settings = [(b"operation", convert(operation, Form.STRING))]
    for name, operand in zip((b"a", b"b", b"c"), operands):
        settings.append((name, convert(operand, _OPERAND)))
    return Node(b"math", settings)


def _is_text(value: object) -> bool:
    return isinstance(value, (str, bytes, os.PathLike))


def _to_texture(color: Any) -> Node:
    if isinstance(color, Node):
        return color
    is_list = isinstance(color, (list, tuple))
    components = color if is_list else to_numpy(color).ravel().tolist()
    if len(components) not in (1, 3):
        raise ValueError("each of its colours must be one number, three, or a texture")
    return _math("vector", *(components if len(components) == 3 else components * 3))


def _holds_node(value: object) -> bool:
    if isinstance(value, (list, tuple)):
        return any(isinstance(item, Node) for item in value)
    return isinstance(value, Node)


def _convert_named_nodes(value: Any) -> Call:
    pairs = dict(value)
    if not all(isinstance(node, Node) for node in pairs.values()):
        raise TypeError("it takes names, each with a node")
    return "set_named_nodes", (tuple(pairs.values()), tuple(map(encode, pairs)))


def _convert_items(items: list[Any], forms: int) -> Call:
    """A list that NumPy does not make into numbers."""
    if all(_is_text(item) for item in items):
        return "set_strings", (tuple(map(encode, items)),)
    if forms & Form.NODES and any(_holds_node(item) for item in items):
        return "set_nodes", (tuple(map(_to_texture, items)),)
    if _holds_node(items) and len(items) == 3:
        return "set_node", ((_to_texture(items),),)
    if any(hasattr(item, "__len__") and not _is_text(item) for item in items):
        return pack_ragged(items)
    if any(_is_text(item) for item in items):
        raise TypeError("it cannot take a list that mixes strings and numbers")
    return pack_array(np.array([float(item) for item in items]), forms)


def _convert_array_like(value: Any, forms: int) -> Call:
    try:
        array = to_numpy(value)
    except ValueError:
        return _convert_items(list(value), forms)
    if array.dtype.kind not in "OSU":
        return pack_array(array, forms) if array.ndim else convert(array.item(), forms)
    if array.ndim == 0 and isinstance(value, np.ndarray):
        return convert(array.item(), forms)
    if isinstance(value, Iterable) and not isinstance(value, Mapping):
        items = list(value)
        is_unread = array.ndim == 0  # NumPy does not look inside a generator or a set
        return convert(items, forms) if is_unread else _convert_items(items, forms)
    if hasattr(value, "__float__"):
        return "set_number", (float(value),)
    raise TypeError(f"it cannot take a {type(value).__name__}")


def convert(value: Any, forms: int) -> Call:
    """The call that gives a property the value. Whether it suits is for the library."""
    if forms & Form.PIXELS and not _is_text(value):
        return pack_pixels(value)
    if type(value) is np.ndarray and value.ndim and value.dtype.kind in "fiu":
        return pack_array(value, forms)
    if isinstance(value, Node):
        return "set_node", ((value,),)
    if isinstance(value, bool):
        return "set_bool", (value,)
    if isinstance(value, (int, float, np.integer, np.floating)):
        return "set_number", (float(value),)
    if isinstance(value, (complex, np.datetime64, np.timedelta64)):
        raise TypeError(f"it takes real numbers, not {type(value).__name__}")
    if _is_text(value):
        if forms & Form.STRINGS and not forms & Form.STRING:
            return "set_strings", ((encode(value),),)
        return "set_string", (encode(value),)
    if forms & Form.NAMED_NODES:
        return _convert_named_nodes(value)
    return _convert_array_like(value, forms)
