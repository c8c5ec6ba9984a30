"""Fixtures. RENDER_TEST_DEVICE=cuda runs the tests on a card."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

import render

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def device():
    return os.environ.get("RENDER_TEST_DEVICE", "cpu")


@pytest.fixture(scope="session")
def renderer(device):
    with render.Renderer(device, threads=2) as shared:
        yield shared


@pytest.fixture
def rgba(renderer):
    """Renders a small picture of a scene."""

    def picture(scene, **settings):
        settings = {"size": (16, 12), "samples": 2} | settings
        return np.asarray(renderer.render(scene, **settings)["rgba"])

    return picture


@pytest.fixture(scope="session")
def program():
    return os.environ.get("RENDER_TEST_PROGRAM", str(ROOT / "build/render"))


@pytest.fixture
def python(device):
    """Runs a script in a process of its own, which must succeed, and gives its output."""

    def run(script):
        head = f"import numpy as np, render\nDEVICE = {device!r}\n"
        command = [sys.executable, "-c", head + textwrap.dedent(script)]
        done = subprocess.run(
            command, capture_output=True, text=True, timeout=120, check=False
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run
