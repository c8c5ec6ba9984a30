"""The library's table of node types, from which functions and stubs are made."""

import itertools
import keyword
import textwrap
from typing import NamedTuple

from ._library import PropertyInfo, TypeInfo, lib


class Property(NamedTuple):
    """One property of one type."""

    name: bytes
    keyword: str
    forms: int
    choices: tuple[str, ...]
    doc: str


class NodeType(NamedTuple):
    """One type, with its properties by their keywords."""

    name: str
    summary: str
    has_children: bool
    properties: dict[str, Property]

    def docstring(self) -> str:
        """The type's summary, and a paragraph for each argument."""
        lines = [f"{self.summary[0].upper()}{self.summary[1:]}."]
        if self.has_children or self.properties:
            lines += ["", "Args:"]
        if self.has_children:
            lines.append("    *children: The nodes inside it, or lists of them.")
        for each in self.properties.values():
            lines.append(f"    {each.keyword}: {each.doc}")
        return "\n".join(lines)

    def wrapped_docstring(self) -> str:
        """The docstring in short lines. Wrapping them all would slow every import."""
        return "\n".join(
            textwrap.fill(line, 84, subsequent_indent=" " * 8, break_on_hyphens=False)
            for line in self.docstring().splitlines()
        )


def _choices_of(info: PropertyInfo) -> tuple[str, ...]:
    words = (info.choices[i] for i in itertools.count()) if info.choices else ()
    return tuple(word.decode() for word in itertools.takewhile(bool, words))


def _read_property(info: PropertyInfo) -> Property:
    name = info.name.decode()
    doc = b"%s. Takes %s. Default: %s." % (info.summary, info.takes, info.unset)
    return Property(
        info.name,
        f"{name}_" if keyword.iskeyword(name) else name,
        info.forms,
        _choices_of(info),
        doc.decode(),
    )


def _read_type(info: TypeInfo) -> NodeType:
    properties: list[Property] = []
    each = PropertyInfo()
    while lib.get_property(info.name, len(properties), each):
        properties.append(_read_property(each))
    return NodeType(
        info.name.decode(),
        info.summary.decode(),
        info.has_children,
        {each.keyword: each for each in properties},
    )


def _read_types() -> dict[str, NodeType]:
    types: list[NodeType] = []
    info = TypeInfo()
    while lib.get_type(len(types), info):
        types.append(_read_type(info))
    return {each.name: each for each in types}


TYPES = _read_types()
