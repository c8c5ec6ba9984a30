"""Prints nodes.pyi, the stubs of the node functions: `python -m render._stubs`."""

import textwrap

from ._library import Form
from ._table import TYPES, NodeType, Property

_HEAD = '''\
"""A function for each type of node. Generated from the library's table."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Literal, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike

from ._node import Children, Node
'''

_ANNOTATIONS = {
    Form.NUMBER: "SupportsFloat",
    Form.INTEGER: "SupportsIndex",
    Form.BOOL: "bool | np.bool_",
    Form.STRING: "{word}",
    Form.FILE: "str | PathLike[str]",
    Form.VECTOR | Form.MATRIX | Form.ROWS | Form.PIXELS: "ArrayLike",
    Form.STRINGS: "Iterable[{word}]",
    Form.NODE: "Node",
    Form.NODES: "Sequence[Node | ArrayLike]",
    Form.NAMED_NODES: "Mapping[str, Node] | Iterable[tuple[str, Node]]",
}


def _annotation(each: Property) -> str:
    # The literals give editors their completions; `str` admits a variable.
    word = f"Literal{list(each.choices)} | str" if each.choices else "str"
    types = [text for forms, text in _ANNOTATIONS.items() if forms & each.forms]
    return " | ".join([*types, "None"]).format(word=word)


def _stub(node_type: NodeType) -> str:
    parameters = [
        f"{keyword}: {_annotation(each)} = None"
        for keyword, each in node_type.properties.items()
    ]
    if node_type.has_children or parameters:
        parameters.insert(0, "*children: Children" if node_type.has_children else "*")
    listed = "".join(f"    {parameter},\n" for parameter in parameters)
    docstring = textwrap.indent(f'r"""{node_type.wrapped_docstring()}\n"""', "    ")
    return f"def {node_type.name}(\n{listed}) -> Node:\n{docstring}\n"


if __name__ == "__main__":
    print(_HEAD, f"__all__ = {list(TYPES)}\n", *map(_stub, TYPES.values()), sep="\n")
