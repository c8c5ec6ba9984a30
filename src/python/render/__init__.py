"""A physically based renderer for NVIDIA cards and the CPU.

    with render.Renderer() as renderer:
        scene = [render.sphere(material=render.metal()), render.sky()]
        rgba = numpy.asarray(renderer.render(scene, size=256)["rgba"])

Each type of node in the scene language, scn(5), is a function here. Its properties are
keyword arguments, and its children are positional ones.
"""

from . import nodes
from ._errors import ArgumentError, DeviceError, Error, SceneError, SceneWarning
from ._library import lib as _lib
from ._node import Node
from ._pipeline import Pipeline
from ._renderer import Renderer
from ._results import Array, Images
from ._scene import Part, Scene, include, source
from .nodes import *

__version__: str = _lib.version().decode().split()[-1]

__all__ = [
    "ArgumentError",
    "Array",
    "DeviceError",
    "Error",
    "Images",
    "Node",
    "Part",
    "Pipeline",
    "Renderer",
    "Scene",
    "SceneError",
    "SceneWarning",
    "include",
    "source",
]
__all__ += nodes.__all__
