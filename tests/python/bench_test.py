"""`make bench` on a pbrt scene. The pbrt is a stand-in, which logs how it was called."""

import json
import os
import subprocess
import sys
from pathlib import Path

SCENE = """Film "rgb" "integer xresolution" [ 16 ]
    "integer yresolution" 8
Sampler "sobol" "integer pixelsamples" 2
Camera "perspective" WorldBegin Include "shapes.pbrt"
"""

# Writes seeded noise as an uncompressed EXR, whose header has a time as pbrt-v4's does.
STAND_IN = r"""
import argparse, json, os, random, re, struct, sys
parser = argparse.ArgumentParser()
parser.add_argument("--quiet", action="store_true")
for name in ("--outfile", "--spp", "--seed", "--nthreads"):
    parser.add_argument(name, required=True)
parser.add_argument("scene", nargs="?")
options = parser.parse_args()
text = open(options.scene).read() if options.scene else sys.stdin.read()
width, height = map(int, re.findall(r'resolution" \[? ?(\d+)', text))
with open(os.environ["CALLS"], "a") as log:
    print(json.dumps([options.scene, os.getcwd(), width, height]), file=log)

def attribute(name, kind, value):
    return b"%s\0%s\0%s%s" % (name, kind, struct.pack("<i", len(value)), value)

channels = b"".join(c + b"\0" + struct.pack("<4i", 2, 0, 1, 1) for c in (b"B", b"G", b"R"))
window = struct.pack("<4i", 0, 0, width - 1, height - 1)
header = b"".join([
    b"\x76\x2f\x31\x01\2\0\0\0",
    attribute(b"channels", b"chlist", channels + b"\0"),
    attribute(b"compression", b"compression", b"\0"),
    attribute(b"dataWindow", b"box2i", window),
    attribute(b"displayWindow", b"box2i", window),
    attribute(b"lineOrder", b"lineOrder", b"\0"),
    attribute(b"pixelAspectRatio", b"float", struct.pack("<f", 1)),
    attribute(b"renderTimeSeconds", b"float", struct.pack("<f", 2.5)),
    attribute(b"screenWindowCenter", b"v2f", bytes(8)),
    attribute(b"screenWindowWidth", b"float", struct.pack("<f", 1)),
    b"\0",
])
random.seed(options.seed)
with open(options.outfile, "wb") as file:
    file.write(header)
    for y in range(height):
        file.write(struct.pack("<Q", len(header) + 8 * height + y * (8 + 12 * width)))
    for y in range(height):
        row = [1 + random.random() / int(options.spp) for _ in range(3 * width)]
        file.write(struct.pack(f"<2i{3 * width}f", y, 12 * width, *row))
"""


def test_pbrt_is_given_the_same_file(root, program):
    folder = Path("scenes/ball").absolute()
    folder.mkdir(parents=True)
    (folder / "scene.pbrt").write_text(SCENE)
    (folder / "shapes.pbrt").write_text(
        'LightSource "infinite" Translate 0 0 2 Shape "sphere"'
    )
    Path("pbrt").write_text(f"#!{sys.executable}\n{STAND_IN}")
    Path("pbrt").chmod(0o755)
    command = [sys.executable, root / "tests/bench/bench.py", "scenes", "--device=cpu"]
    command += [f"--programs={Path(program).parent}", "--json=rows", "--no-mitsuba"]
    command += ["--repeats=1", "--seeds=1", "--reference-samples=16"]
    settings = {
        "PATH": f"{Path.cwd()}:{os.environ['PATH']}",
        "CALLS": str(Path("calls").absolute()),
    }
    subprocess.run(command, env=os.environ | settings, check=True)

    ours, theirs = map(json.loads, Path("rows").read_text().splitlines())
    assert (ours["scene"], ours["renderer"]) == ("ball/scene.pbrt", "render")
    assert (theirs["renderer"], theirs["seconds"]) == ("pbrt", 2.5)
    assert theirs["error"] > 0
    calls = list(map(json.loads, Path("calls").read_text().splitlines()))
    assert calls[0] == [str(folder / "scene.pbrt"), str(folder), 16, 8]
    assert calls[-1] == [None, str(folder), 4, 2]
