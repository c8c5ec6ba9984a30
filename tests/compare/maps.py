"""Writes the images and the mesh that the scenes use."""

import math
import struct
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

from renderers import write_exr

# From u and v, with (0, 0) at the bottom left, to a colour.
Pattern = Callable[[float, float], Sequence[float]]


def png_chunk(kind: bytes, data: bytes) -> bytes:
    checksum = zlib.crc32(kind + data)
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)


def write_png(path: Path, pattern: Pattern, side: int) -> Path:
    centres = [(i + 0.5) / side for i in range(side)]
    rows = b"".join(
        b"\0" + bytes(round(255 * c) for u in centres for c in pattern(u, v))
        for v in reversed(centres)
    )
    header = struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    chunks = [(b"IHDR", header), (b"IDAT", zlib.compress(rows)), (b"IEND", b"")]
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(png_chunk(*c) for c in chunks))
    return path


def write_sky(path: Path, rows_touch_poles: bool) -> Path:
    width, height = 256, 128
    if rows_touch_poles:
        rows = [1 - y / (height - 1) for y in range(height)]
    else:
        rows = [1 - (y + 0.5) / height for y in range(height)]
    pixels = [c for v in rows for x in range(width) for c in sky((x + 0.5) / width, v)]
    write_exr(path, pixels, width)
    return path


def write_tetrahedron(path: Path) -> Path:
    corners = "v 1 1 1\nv 1 -1 -1\nv -1 1 -1\nv -1 -1 1\n"
    path.write_text(corners + "f 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n")
    return path


def sky(u: float, v: float) -> Sequence[float]:
    """Blue overhead, with a warm glow to one side that shows any turn or mirroring."""
    glow = 30 * math.exp(-((u - 0.8) ** 2 / 0.001 + (v - 0.72) ** 2 / 0.004))
    return (0.3 - 0.2 * v + glow, 0.2 + 0.8 * glow, 0.1 + 0.4 * v + 0.5 * glow)


def patchwork(u: float, v: float) -> Sequence[float]:
    """Neighbouring texels differ widely, which shows a filter that blends before decoding."""
    return (0.1 + 0.8 * u, 0.1 + 0.8 * v, 0.5 + 0.45 * math.sin(40 * u + 23 * v))


def tilts(u: float, v: float) -> Sequence[float]:
    x, y = 0.3 * math.sin(2 * math.pi * u), 0.3 * math.cos(3 * math.pi * v)
    return [(c + 1) / 2 for c in (x, y, math.sqrt(1 - x * x - y * y))]


def hills(u: float, v: float) -> Sequence[float]:
    return [0.5 + 0.5 * math.sin(2 * math.pi * u) * math.cos(2 * math.pi * v)] * 3


def steps(u: float, v: float) -> Sequence[float]:
    return [(int(3 * u) + 2 * int(3 * v)) % 4 / 3] * 3
