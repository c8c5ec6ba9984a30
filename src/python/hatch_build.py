"""Has make build the library, and puts it in the wheel with its scenes and stubs.

Make's settings, such as NVCC and CUDA_ARCHS, are taken from the environment. Such a
wheel uses this machine's libraries; `make wheel` builds one that brings its own.
"""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HERE = Path(__file__).resolve().parent
# A source distribution holds the rest of the project in a folder of its own.
IN_SDIST = "project"
PROJECT = HERE / IN_SDIST if (HERE / IN_SDIST).is_dir() else HERE.parents[1]
SOURCES = [
    "Makefile",
    "kernels",
    "parser",
    "src",
    "examples/lib",
    "man",
    "tests/*/*.mk",
]


def make_package() -> Path:
    """Gives the folder of the package, as `make python` leaves it."""
    jobs = len(os.sched_getaffinity(0))
    python = shlex.quote(sys.executable).replace("$", "$$")
    command = ["make", f"-j{jobs}", "BUILD=build", f"PYTHON={python}", "python"]
    if not shutil.which("make") or subprocess.call(command, cwd=PROJECT) != 0:
        sys.exit(
            "librender could not be built. `make deps`, in a checkout, installs what "
            "it needs."
        )
    return PROJECT / "build/python/render"


class BuildHook(BuildHookInterface):  # type: ignore[type-arg]
    """Hatchling calls this before it collects the files."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """`version` is "standard" or "editable"."""
        included = build_data["force_include"]
        if self.target_name == "sdist":
            for path in (path for name in SOURCES for path in PROJECT.glob(name)):
                included[str(path)] = f"{IN_SDIST}/{path.relative_to(PROJECT)}"
            return
        prepared = os.environ.get("RENDER_WHEEL_FILES")
        package = Path(prepared) if prepared else make_package()
        # ctypes needs no particular Python, but the library needs this processor.
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_")
        # An editable package finds the library in the checkout's build folder.
        if version != "editable":
            for name in ("lib", "share", "nodes.pyi"):
                included[str(package / name)] = f"render/{name}"
