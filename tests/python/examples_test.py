"""The package's manual, and examples/datasets."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import render

TETRAHEDRON = "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


def blocks(page, language):
    found = re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL
    )
    assert found
    return found


@pytest.fixture
def datasets(root):
    Path("models").mkdir()
    Path("models/Ann's chair.OBJ").write_text(TETRAHEDRON)
    Path("models/broken.glb").write_text("glTF")
    Path("models/table.obj").write_text(TETRAHEDRON)
    return root / "examples/datasets"


def expect_dataset(folder, views):
    frames = json.loads((folder / "transforms.json").read_text())["frames"]
    assert len(frames) == views
    for frame in frames:
        assert (folder / frame["file_path"]).read_bytes().startswith(b"\x89PNG")
        matrix = np.array(frame["transform_matrix"])
        np.testing.assert_allclose(matrix[:3, 3], 2.6 * matrix[:3, 2], atol=1e-5)


def test_the_manual_runs(root):
    names = {}
    for block in blocks(root / "src/python/README.md", "python"):
        exec(block, names)  # noqa: S102
    names["renderer"].close()
    assert Path("ball.png").exists()
    assert len(list(Path("views").iterdir())) == 6


def test_a_folder_of_models_becomes_datasets(datasets):
    command = [sys.executable, datasets / "nerf.py", "models", "out"]
    done = subprocess.run(
        [*command, "--views=3", "--size=16"], capture_output=True, check=False
    )
    assert done.returncode == 1 and b"broken.glb" in done.stderr
    for name in ("Ann's chair.OBJ", "table.obj"):
        expect_dataset(Path("out", name), 3)


@pytest.mark.skipif(not shutil.which("jq"), reason="the example makes its list with jq")
def test_the_command_makes_them_too(datasets, program):
    shutil.copy(datasets / "nerf.scn", ".")
    small = 'render() { "$0" "$@" --size 16x16 -s 1 -D count=3; }\n'
    script = small + blocks(datasets / "README.md", "sh")[0]
    done = subprocess.run(
        ["sh", "-c", script, program], capture_output=True, check=False
    )
    assert done.returncode == 1 and b"broken.glb" in done.stderr
    assert sorted(map(str, Path("out").glob("*/transforms.json"))) == [
        f"out/00000{job}/transforms.json" for job in (1, 3)
    ]
    expect_dataset(Path("out/000003"), 3)


def test_every_view_holds_the_whole_model(datasets, renderer):
    Path("cube.obj").write_text("v -1 -1 -1\nv 1 1 1\nv 1 -1 1\nv -1 1 -1\nf 1 3 2 4\n")
    params = {"file": Path("cube.obj").resolve(), "count": 12}
    images = renderer.render(datasets / "nerf.scn", params=params, size=64, samples=1)
    alpha = images["rgba"][..., 3]
    assert alpha.any()
    assert not alpha[:, [0, -1]].any() and not alpha[:, :, [0, -1]].any()


def test_the_training_loop_learns(datasets):
    pytest.importorskip("torch")
    command = [sys.executable, datasets / "train.py", "--steps=61"]
    lines = subprocess.check_output(command, text=True).splitlines()
    losses = [float(line.split()[-1]) for line in lines]
    assert losses[-1] < 0.5 * losses[0]


def test_the_version_is_the_commands(program):
    version = subprocess.check_output([program, "--version"], text=True)
    assert version.split()[:2] == ["render", render.__version__]
