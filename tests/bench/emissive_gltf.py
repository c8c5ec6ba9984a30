"""Writes a glTF of tori that come to a million triangles, all with an emissive texture."""

import json
import math
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

TRIANGLES = 1_000_000
FLOAT, UNSIGNED_INT = 5126, 5125


def stripes_png(side: int) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    y, x = np.mgrid[:side, :side]
    is_lit = (x + y) // (side // 32) % 4 == 0
    texels = np.stack([255 * is_lit, 160 * is_lit, y * 255 // side * is_lit], axis=-1)
    rows = b"".join(b"\0" + row.tobytes() for row in texels.astype(np.uint8))
    header = struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def torus(side: int, thickness: float) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """The positions, texture coordinates and indices of 2 * side^2 triangles."""
    v, u = np.mgrid[: side + 1, : side + 1].reshape(2, -1) / side
    radius = 0.3 + thickness * np.cos(2 * np.pi * v)
    height = thickness * np.sin(2 * np.pi * v)
    positions = [radius * np.sin(2 * np.pi * u), height, radius * np.cos(2 * np.pi * u)]
    corners = np.arange((side + 1) ** 2).reshape(side + 1, -1)[:-1, :-1].reshape(-1, 1)
    indices = corners + np.array([0, 1, side + 2, 0, side + 2, side + 1])
    return (
        np.stack(positions, axis=-1).astype("<f4"),
        np.stack([u, v], axis=-1).astype("<f4"),
        indices.reshape(-1, 1).astype("<u4"),
    )


def add_accessor(gltf: dict[str, Any], buffer: bytearray, values: NDArray[Any]) -> int:
    index = len(gltf["accessors"])
    view = {"buffer": 0, "byteOffset": len(buffer), "byteLength": values.nbytes}
    gltf["bufferViews"].append(view)
    gltf["accessors"].append(
        {
            "bufferView": index,
            "componentType": FLOAT if values.dtype.kind == "f" else UNSIGNED_INT,
            "type": ["SCALAR", "VEC2", "VEC3"][values.shape[1] - 1],
            "count": len(values),
            "min": values.min(axis=0).tolist(),
            "max": values.max(axis=0).tolist(),
        }
    )
    buffer.extend(values.tobytes())
    return index


def write_tori(path: Path, nodes: int, meshes: int) -> Path:
    """The nodes stand in a cubic lattice, and take the meshes in turn."""
    row = math.ceil(nodes ** (1 / 3))
    image, binary = path.with_suffix(".png"), path.with_suffix(".bin")
    gltf: dict[str, Any] = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": list(range(nodes))}],
        "nodes": [
            {"mesh": i % meshes, "translation": [i % row, i // row % row, i // row**2]}
            for i in range(nodes)
        ],
        "materials": [{"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}}],
        "textures": [{"source": 0}],
        "images": [{"uri": image.name}],
        "meshes": [],
        "accessors": [],
        "bufferViews": [],
    }
    buffer = bytearray()
    side = math.ceil(math.sqrt(TRIANGLES / nodes / 2))
    for i in range(meshes):
        arrays = torus(side, thickness=0.1 + 0.05 * i / meshes)
        positions, uvs, indices = (add_accessor(gltf, buffer, array) for array in arrays)
        attributes = {"POSITION": positions, "TEXCOORD_0": uvs}
        primitive = {"attributes": attributes, "indices": indices, "material": 0}
        gltf["meshes"].append({"primitives": [primitive]})
    gltf["buffers"] = [{"uri": binary.name, "byteLength": len(buffer)}]
    image.write_bytes(stripes_png(2048))
    binary.write_bytes(buffer)
    path.write_text(json.dumps(gltf))
    return path
