"""Writes a glTF of tori that come to a million triangles, all with an emissive texture."""

import json
import math
import struct
import zlib
from pathlib import Path
from typing import Any, NamedTuple

TRIANGLES = 1_000_000
FLOAT, UNSIGNED_INT = 5126, 5125


class Attribute(NamedTuple):
    """Vectors of `width` components, end to end."""

    component_type: int
    width: int
    values: list[float]


def png_chunk(body: bytes) -> bytes:
    return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))


def stripes_row(y: int, side: int) -> bytes:
    """Diagonal stripes, of which one in four is lit."""
    stripe = side // 32
    period = bytes([255, 160, y * 255 // side]) * stripe + bytes(3) * (3 * stripe)
    return (period * 16)[3 * y : 3 * (y + side)]


def stripes_png(side: int) -> bytes:
    rows = b"".join(b"\0" + stripes_row(y, side) for y in range(side))
    header = struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(png_chunk, chunks))


def torus_point(u: float, v: float, thickness: float) -> list[float]:
    radius = 0.3 + thickness * math.cos(math.tau * v)
    height = thickness * math.sin(math.tau * v)
    return [radius * math.sin(math.tau * u), height, radius * math.cos(math.tau * u)]


def torus(side: int, thickness: float) -> list[Attribute]:
    """The positions, texture coordinates and indices of 2 * side^2 triangles."""
    uvs = [(x / side, y / side) for y in range(side + 1) for x in range(side + 1)]
    corners = [y * (side + 1) + x for y in range(side) for x in range(side)]
    quad = [0, 1, side + 2, 0, side + 2, side + 1]
    return [
        Attribute(FLOAT, 3, [x for u, v in uvs for x in torus_point(u, v, thickness)]),
        Attribute(FLOAT, 2, [x for uv in uvs for x in uv]),
        Attribute(
            UNSIGNED_INT, 1, [corner + step for corner in corners for step in quad]
        ),
    ]


def add_accessor(gltf: dict[str, Any], buffer: bytearray, attribute: Attribute) -> int:
    component_type, width, values = attribute
    packed = struct.pack(
        f"<{len(values)}{'f' if component_type == FLOAT else 'I'}", *values
    )
    index = len(gltf["accessors"])
    view = {"buffer": 0, "byteOffset": len(buffer), "byteLength": len(packed)}
    gltf["bufferViews"].append(view)
    gltf["accessors"].append(
        {
            "bufferView": index,
            "componentType": component_type,
            "type": ["SCALAR", "VEC2", "VEC3"][width - 1],
            "count": len(values) // width,
            "min": [min(values[i::width]) for i in range(width)],
            "max": [max(values[i::width]) for i in range(width)],
        }
    )
    buffer.extend(packed)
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
        positions, uvs, indices = (
            add_accessor(gltf, buffer, array) for array in arrays
        )
        attributes = {"POSITION": positions, "TEXCOORD_0": uvs}
        primitive = {"attributes": attributes, "indices": indices, "material": 0}
        gltf["meshes"].append({"primitives": [primitive]})
    gltf["buffers"] = [{"uri": binary.name, "byteLength": len(buffer)}]
    image.write_bytes(stripes_png(2048))
    binary.write_bytes(buffer)
    path.write_text(json.dumps(gltf))
    return path
