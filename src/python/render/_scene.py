"""What a scene is made of, and how it is handed over to the library."""

from __future__ import annotations

import ctypes
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from ._arrays import encode_argument
from ._errors import ArgumentError, Error, error_of
from ._library import lib
from ._node import Node
from ._params import set_param

Path: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True)
class Part:
    """A file or a text in a scene, as `render.include` and `render.source` make it."""

    name: bytes
    text: bytes | None = None


Scene: TypeAlias = Path | Node | Part | Iterable["Scene"]


def include(path: Path) -> Part:
    """A scene file, as one part of a scene. It is read at each render.

    It is looked for in the current folder and then in the search folders; a name such
    as "lib/studio.scn" also in the scene library. Later texts can use its names, and a
    camera or film that is given as a node or a text replaces the file's.
    """
    return Part(encode_argument(path))


def source(text: str, *, name: Path = "<source>") -> Part:
    """Text in the scene language, as one part of a scene.

    Messages call it by `name`, and the files that it names are looked for beside that.
    """
    return Part(encode_argument(name), encode_argument(text))


def _parts_of(scene: Any) -> Iterator[Node | Part]:
    if isinstance(scene, (Node, Part)):
        yield scene
    elif isinstance(scene, (str, bytes, os.PathLike)):
        yield include(os.fsdecode(scene))
    elif isinstance(scene, Iterable) and not isinstance(scene, Mapping):
        for item in scene:
            yield from _parts_of(item)
    else:
        raise ArgumentError(
            "a scene is made of paths, nodes, include() and source(), "
            f"not of a {type(scene).__name__}"
        )


def _pointers(kind: Any, items: Sequence[Any]) -> Any:
    return (kind * len(items))(*items)


class BuiltScene:
    """A render_scene, which has copied all that it was made from."""

    def __init__(
        self, scene: Scene, params: Mapping[str, Any] | None, folders: Iterable[Path]
    ) -> None:
        self.pointer = lib.scene_create()
        self._free = lib.scene_free
        self._built: dict[Node, int] = {}
        # In the order of their creation, which is how the library's messages count them.
        self._origins: list[tuple[str, int] | None] = []
        for folder in folders:
            self._check(
                lib.scene_add_search_folder(self.pointer, encode_argument(folder))
            )
        if params is not None:
            self._set_params(params)
        is_path = isinstance(scene, (str, bytes, os.PathLike))
        self._add_parts(list(_parts_of(scene)), is_path)
        self._built.clear()

    def __del__(self) -> None:
        self._free(self.pointer)

    def error(self, status: int, message: bytes) -> Error:
        """The exception for a failure, with the line that made any node it is about."""
        about = re.match(rb"node (\d+) \((\w+)\): ", message)
        index = int(about[1]) - 1 if about else -1
        origin = self._origins[index] if 0 <= index < len(self._origins) else None
        if about and origin:
            place = os.fsencode(f"{origin[0]}:{origin[1]}")
            message += b"\n%s: note: the %s was made here" % (place, about[2])
        return error_of(status, message)

    def _check(self, status: int) -> None:
        if status:
            raise self.error(status, lib.scene_error(self.pointer))

    def _set_params(self, params: Mapping[str, Any]) -> None:
        if not isinstance(params, Mapping):
            raise ArgumentError(f"params must be a dict, not a {type(params).__name__}")
        for name, value in params.items():
            if isinstance(value, Node):
                arguments = encode_argument(name), self._build(value)
                self._check(lib.scene_set_param_node(self.pointer, *arguments))
            elif value is not None:
                self._check(set_param(self.pointer, name, value))

    def _add_parts(self, parts: list[Node | Part], is_path: bool) -> None:
        for part in parts:
            if isinstance(part, Node):
                self._check(lib.scene_add_node(self.pointer, self._build(part)))
            elif part.text is None:
                self._check(lib.scene_add_file(self.pointer, part.name))
            else:
                self._check(lib.scene_add_text(self.pointer, part.name, part.text))
        # The library searches for a file only if it is not the whole scene.
        if not is_path and len(parts) == 1 and isinstance(parts[0], Part):
            self._check(lib.scene_add_text(self.pointer, b"<scene>", b""))

    def _build(self, root: Node) -> int:
        """Builds each node once, without recursion, since nodes may nest 4096 deep.

        The scene keeps any failure, for the call that uses the root to report.
        """
        built = self._built
        waiting = [root]
        while waiting:
            node = waiting[-1]
            deeper = [part for part in node._parts if part._parts and part not in built]
            if deeper:
                waiting += reversed(deeper)
            elif waiting.pop() not in built:
                self._create(node)
        return built[root]

    def _create(self, node: Node) -> int:
        """Those of its parts that have parts themselves are built already."""
        pointer: int = lib.node_create(self.pointer, node._type)
        self._built[node] = pointer
        self._origins.append(node._origin)
        for name, (setter, arguments) in node._settings:
            if arguments[0].__class__ is tuple:
                arguments = self._link(setter, *arguments)
            getattr(lib, setter)(pointer, name, *arguments)
        if node._children:
            built, create, add_child = self._built.get, self._create, lib.add_child
            for child in node._children:
                add_child(pointer, built(child) or create(child))
        return pointer

    def _link(
        self, setter: str, items: tuple[Any, ...], names: tuple[bytes, ...] = ()
    ) -> tuple[Any, ...]:
        """The C arguments of a setter that takes strings or nodes."""
        if setter == "set_strings":
            return _pointers(ctypes.c_char_p, items), len(items)
        nodes = _pointers(
            ctypes.c_void_p, [self._built.get(n) or self._create(n) for n in items]
        )
        if setter == "set_node":
            return (nodes[0],)
        if setter == "set_nodes":
            return nodes, len(items)
        return _pointers(ctypes.c_char_p, names), nodes, len(items)
