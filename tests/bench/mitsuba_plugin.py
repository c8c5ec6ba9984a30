"""What the parts of the translation to Mitsuba 3 share."""

import importlib
from typing import Any

# Imported by name, so that the types check the same with or without the packages.
np: Any = importlib.import_module("numpy")
mi: Any = importlib.import_module("mitsuba")
dr: Any = importlib.import_module("drjit")

Plugin = dict[str, Any]
Record = dict[str, Any]  # as export-scene prints it


class NoCounterpart(Exception):
    """Names something in the scene that Mitsuba cannot be given."""


def refuse(condition: object, what: str) -> None:
    if condition:
        raise NoCounterpart(what)


def plugin(kind: str, /, **properties: object) -> Plugin:
    return {"type": kind} | properties


def rgb(color: Any) -> Plugin:
    return plugin("rgb", value=[float(c) for c in color])


def transform(axes: Any, origin: Any = (0, 0, 0)) -> Any:
    """Takes X, Y and Z to the three `axes`."""
    matrix = np.identity(4)
    matrix[:3] = np.transpose([*axes, origin])
    return mi.ScalarTransform4f(matrix.tolist())
