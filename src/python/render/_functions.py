"""Makes the function of a node type."""

import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ._arrays import Call
from ._errors import ArgumentError, SceneError
from ._node import Node, convert
from ._scene import BuiltScene
from ._table import NodeType


def _flatten(node_type: NodeType, children: Iterable[Any]) -> Iterator[Node]:
    for child in children:
        if isinstance(child, Node):
            yield child
        elif isinstance(child, Iterable) and not isinstance(child, (str, bytes)):
            yield from _flatten(node_type, child)
        else:
            raise ArgumentError(
                f"{node_type.name}() takes properties as keyword arguments, and "
                f"{'only' if node_type.has_children else 'no'} nodes inside it; "
                f"it was given a {type(child).__name__}"
            )


def _unknown_keyword(node_type: NodeType, keyword: str) -> ArgumentError:
    """Has the library word it, since that suggests the name that was meant."""
    message = f"{node_type.name} has no property '{keyword}'"
    setting = (keyword.encode(), ("set_bool", (True,)))
    try:
        BuiltScene(Node(node_type.name.encode(), [setting]), None, ())
    except SceneError as error:
        message = str(error)
    return ArgumentError(message)


def _signature(node_type: NodeType) -> inspect.Signature:
    parameter = inspect.Parameter
    children = [parameter("children", parameter.VAR_POSITIONAL)]
    keywords = [
        parameter(keyword, parameter.KEYWORD_ONLY, default=None)
        for keyword in node_type.properties
    ]
    parameters = children + keywords if node_type.has_children else keywords
    return inspect.Signature(parameters, return_annotation=Node)


def make_function(node_type: NodeType) -> Callable[..., Node]:
    """The function that takes the type's children and properties, and gives a node."""
    type_name = node_type.name.encode()
    # `**{"from": ...}` works as well as `from_`.
    known = {each.name.decode(): each for each in node_type.properties.values()}
    known |= node_type.properties

    def function(*children: Any, **properties: Any) -> Node:
        settings: list[tuple[bytes, Call]] = []
        for keyword, value in properties.items():
            each = known.get(keyword)
            if each is None:
                raise _unknown_keyword(node_type, keyword)
            if value is None:
                continue
            try:
                settings.append((each.name, convert(value, each.forms)))
            except (TypeError, ValueError, OverflowError) as error:
                raise ArgumentError(
                    f"{node_type.name}'s '{keyword}': {error}"
                ) from None
        caller = sys._getframe(1)
        return Node(
            type_name,
            settings,
            tuple(_flatten(node_type, children)) if children else (),
            (caller.f_code.co_filename, caller.f_lineno),
        )

    function.__name__ = function.__qualname__ = node_type.name
    function.__module__ = "render"
    function.__doc__ = node_type.docstring()
    function.__dict__["__signature__"] = _signature(node_type)
    return function
