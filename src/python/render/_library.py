"""librender through ctypes: where it is found, and the declarations of render.h."""

import ctypes
import os
from ctypes import (
    POINTER,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_size_t,
    c_uint,
    c_uint32,
    c_void_p,
)
from typing import Any

SONAME = "librender.so.1"

DEVICES = {"auto": 0, "cpu": 1, "cuda": 2}
MESSAGE_WARNING = 1
MESSAGE_PRINT = 2
ON_HOST = 0
MAX_SIDE = 32768
MAX_THREADS = 4096


class Form:
    """render_form: how a property can be given. An enum would double a node's cost."""

    NUMBER = 1 << 0
    INTEGER = 1 << 1
    BOOL = 1 << 2
    STRING = 1 << 3
    FILE = 1 << 4
    VECTOR = 1 << 5
    MATRIX = 1 << 6
    ROWS = 1 << 7
    PIXELS = 1 << 8
    STRINGS = 1 << 9
    NODE = 1 << 10
    NODES = 1 << 11
    NAMED_NODES = 1 << 12


MessageCallback = ctypes.CFUNCTYPE(None, c_void_p, c_int, c_char_p)


class Config(ctypes.Structure):
    """render_config."""

    _fields_ = (
        ("struct_size", c_size_t),
        ("device", c_int),
        ("card", c_int),
        ("threads", c_int),
        ("color", c_bool),
        ("cache_bytes", c_size_t),
        ("device_bytes", c_size_t),
        ("user", c_void_p),
        ("message", MessageCallback),
        ("progress", c_void_p),
        ("is_cancelled", c_void_p),
        ("unsaved_work", c_void_p),
        ("strict", c_bool),
    )


class Options(ctypes.Structure):
    """render_options."""

    _fields_ = (
        ("struct_size", c_size_t),
        ("width", c_uint32),
        ("height", c_uint32),
        ("samples", c_uint32),
        ("has_seed", c_bool),
        ("seed", c_uint32),
        ("crop_x", c_uint32),
        ("crop_y", c_uint32),
        ("crop_width", c_uint32),
        ("crop_height", c_uint32),
        ("time_limit", c_double),
        ("cameras", c_char_p),
        ("keep_on_card", c_bool),
    )


class TypeInfo(ctypes.Structure):
    """render_type_info."""

    _fields_ = (("name", c_char_p), ("summary", c_char_p), ("has_children", c_bool))


class PropertyInfo(ctypes.Structure):
    """render_property_info."""

    _fields_ = (
        ("name", c_char_p),
        ("summary", c_char_p),
        ("forms", c_uint),
        ("choices", POINTER(c_char_p)),
        ("takes", c_char * 512),
        ("unset", c_char * 512),
    )


# Each is a function's name without "render_", its result, and its parameters.
Prototypes = dict[str, tuple[Any, ...]]
_SETTER = (c_int, c_void_p, c_char_p)

# These keep the interpreter's lock. Most take a microsecond, while taking the lock back
# from a busy thread would take five milliseconds.
_QUICK: Prototypes = {
    "version": (c_char_p,),
    "get_type": (c_bool, c_size_t, POINTER(TypeInfo)),
    "get_property": (c_bool, c_char_p, c_size_t, POINTER(PropertyInfo)),
    "is_flag_set": (c_bool, c_void_p),
    "scene_create": (c_void_p,),
    "scene_free": (None, c_void_p),
    "scene_add_file": (c_int, c_void_p, c_char_p),
    "scene_add_text": (c_int, c_void_p, c_char_p, c_char_p),
    "scene_add_node": (c_int, c_void_p, c_void_p),
    "scene_add_search_folder": (c_int, c_void_p, c_char_p),
    "scene_set_param": (c_int, c_void_p, c_char_p, c_char_p),
    "scene_set_params": (c_int, c_void_p, c_char_p),
    "scene_set_param_node": (c_int, c_void_p, c_char_p, c_void_p),
    "scene_error": (c_char_p, c_void_p),
    "node_create": (c_void_p, c_void_p, c_char_p),
    "add_child": (c_int, c_void_p, c_void_p),
    "set_number": (*_SETTER, c_double),
    "set_bool": (*_SETTER, c_bool),
    "set_string": (*_SETTER, c_char_p),
    "set_strings": (*_SETTER, c_void_p, c_size_t),
    "set_array": (*_SETTER, c_int, c_char_p, c_size_t, c_size_t),
    "set_ragged_array": (*_SETTER, c_int, c_char_p, c_size_t, c_char_p),
    "set_pixels": (*_SETTER, c_int, c_char_p, c_size_t, c_size_t, c_size_t),
    "set_node": (*_SETTER, c_void_p),
    "set_nodes": (*_SETTER, c_void_p, c_size_t),
    "set_named_nodes": (*_SETTER, c_void_p, c_void_p, c_size_t),
    "renderer_create": (c_void_p, POINTER(Config)),
    "error": (c_char_p, c_void_p),
    "image_views": (c_size_t, c_void_p),
    "image_width": (c_size_t, c_void_p),
    "image_height": (c_size_t, c_void_p),
    "image_layer": (c_char_p, c_void_p, c_size_t),
    "image_channels": (c_size_t, c_void_p, c_char_p),
    "image_camera": (c_bool, c_void_p, c_size_t, c_void_p, c_void_p),
    "image_pixels": (c_void_p, c_void_p, c_char_p),
    "image_card": (c_int, c_void_p),
    "image_stats": (c_char_p, c_void_p),
}

# These release it.
_SLOW: Prototypes = {
    "renderer_free": (None, c_void_p),
    "to_image": (c_int, c_void_p, c_void_p, c_int, POINTER(Options), POINTER(c_void_p)),
    "convert": (c_int, c_void_p, c_void_p, c_int, POINTER(Options), c_char_p),
    "image_free": (None, c_void_p),
    "read_layer": (c_int, c_void_p, c_void_p, c_char_p, c_int, c_void_p, c_size_t),
    "save_images": (c_int, c_void_p, c_void_p, c_void_p, c_size_t),
}


def _find() -> str:
    """The library that RENDER_LIBRARY names, else the package's, else a checkout's."""
    if named := os.environ.get("RENDER_LIBRARY"):
        return os.path.abspath(named)
    package = os.path.dirname(os.path.abspath(__file__))
    for folder in ("lib", "../../../build"):
        path = os.path.join(package, folder, SONAME)
        if os.path.exists(path):
            return os.path.normpath(path)
    raise ImportError(
        f"there is no {SONAME} in {package}/lib; install the package with pip, "
        "run `make` in its checkout, or name the library in RENDER_LIBRARY"
    )


class _Library:
    """Has each function of the prototypes as an attribute."""

    def __init__(self, path: str) -> None:
        try:
            self._declare(ctypes.PyDLL(path), _QUICK)
            self._declare(ctypes.CDLL(path), _SLOW)
        except (OSError, AttributeError) as error:
            raise ImportError(f"render cannot use its library: {error}") from None

    def _declare(self, library: ctypes.CDLL, prototypes: Prototypes) -> None:
        for name, (result, *parameters) in prototypes.items():
            function = library[f"render_{name}"]
            function.restype = result
            function.argtypes = parameters
            setattr(self, name, function)


lib: Any = _Library(_find())
