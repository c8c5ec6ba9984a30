"""A function for each type of node, made from the library's table.

`make python` and `make wheel` write their stubs, nodes.pyi, from the same table.
"""

from ._functions import make_function
from ._table import TYPES

__all__ = list(TYPES)
globals().update({name: make_function(each) for name, each in TYPES.items()})
