"""Writes a large pbrt scene, for timing the importer.

    python3 tests/bench/make_pbrt.py [--megabytes 100] [--side 200] >big.pbrt

It is made of terrains with that many vertices a side, each with its normals and uvs.
"""

import argparse
import math
import sys

HEADER = """LookAt 0 -3 2  0 0 0  0 0 1
Camera "perspective" "float fov" 50
Film "rgb"
WorldBegin
LightSource "distant"
"""


def terrain(side: int) -> str:
    """One Shape directive."""
    grid = [(x / (side - 1), y / (side - 1)) for y in range(side) for x in range(side)]
    cells = [y * side + x for y in range(side - 1) for x in range(side - 1)]
    lists = {
        "point3 P": [f"{u:.6f} {v:.6f} {math.sin(9 * u) / 9:.6f}" for u, v in grid],
        "normal N": [f"{-math.cos(9 * u):.6f} 0 1" for u, _ in grid],
        "point2 uv": [f"{u:.6f} {v:.6f}" for u, v in grid],
        "integer indices": [
            f"{i} {i + 1} {i + side} {i + 1} {i + side + 1} {i + side}" for i in cells
        ],
    }
    parameters = (f'  "{name}" [ {" ".join(rows)} ]\n' for name, rows in lists.items())
    return 'Shape "trianglemesh"\n' + "".join(parameters)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=100)
    parser.add_argument("--side", type=int, default=200)
    options = parser.parse_args()
    shape = terrain(options.side)
    sys.stdout.write(HEADER)
    left = options.megabytes * 1e6
    count = 0
    while left > 0:
        place = f"Translate {count % 1000} {count // 1000} 0"
        left -= sys.stdout.write(f"AttributeBegin\n{place}\n{shape}AttributeEnd\n")
        count += 1


if __name__ == "__main__":
    main()
