"""DLPack capsules for memory on the host or on a card.

NumPy makes them, from a view that is never read, and only the device is then corrected.
So the deleter is NumPy's own C, which is safe on any thread, while an exception is
pending and at the interpreter's exit. A ctypes callback is not.
"""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

CPU = 1
CUDA = 2

_IS_COPIED = 1 << 1
_NUMPY_HAS_VERSIONS = np.lib.NumpyVersion(np.__version__) >= "2.1.0"

_get_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _Tensor(ctypes.Structure):
    """The start of a DLTensor, which is also the start of a DLManagedTensor."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
    )


class _VersionedTensor(ctypes.Structure):
    """The start of a DLManagedTensorVersioned."""

    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("manager_ctx", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("dl_tensor", _Tensor),
    )


class Floats:
    """Packed float32s at an address, which stay there as long as `owner` lives."""

    def __init__(self, owner: object, address: int, shape: tuple[int, ...]) -> None:
        self._owner = owner
        self.address = address
        self.__array_interface__ = {
            "version": 3,
            "typestr": np.dtype(np.float32).str,
            "shape": shape,
            "data": (address, False),
        }


def make_capsule(
    memory: Floats | NDArray[np.float32],
    device: tuple[int, int],
    max_version: tuple[int, int] | None,
    is_copy: bool,
) -> Any:
    """A capsule that keeps the memory alive; versioned if both sides can be."""
    view = np.asarray(memory)
    if max_version and max_version[0] >= 1 and _NUMPY_HAS_VERSIONS:
        capsule = view.__dlpack__(max_version=(1, 0))
        address = _get_pointer(capsule, b"dltensor_versioned")
        managed = _VersionedTensor.from_address(address)
        managed.flags |= _IS_COPIED if is_copy else 0
        tensor = managed.dl_tensor
    else:
        capsule = view.__dlpack__()
        tensor = _Tensor.from_address(_get_pointer(capsule, b"dltensor"))
    tensor.device_type, tensor.device_id = device
    return capsule
