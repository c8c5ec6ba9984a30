"""Measures the pbrt-v4 on the PATH, on the very file that render is given."""

import gzip
import re
import struct
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from measuring import Image, Row, Size, Trial, fastest, measure_error, read_exr, say

TIME_ATTRIBUTE = b"renderTimeSeconds\0float\0\4\0\0\0"
HEADER_BYTES = 1 << 16

FILM = re.compile(rb'^([^#\n]*\bFilm\s+"\w+")', re.MULTILINE)
RESOLUTION = re.compile(rb'"\s*integer\s+[xy]resolution\s*"\s*(\[[^\]]*\]|\d+)')


def scene_text(scene: Path) -> bytes:
    text = scene.read_bytes()
    return gzip.decompress(text) if text.startswith(b"\x1f\x8b") else text


def resized(text: bytes, size: Size) -> bytes:
    sides = b' "integer xresolution" %d "integer yresolution" %d ' % size
    changed, count = FILM.subn(rb"\1" + sides, RESOLUTION.sub(b"", text))
    return changed if count else b'Film "rgb"' + sides + b"\n" + text


@dataclass(frozen=True)
class Pbrt:
    program: str
    programs: Path
    device: str
    scratch: Path
    trial: Trial
    own_size: Size  # the file's
    time_limit: float

    @property
    def output(self) -> Path:
        return self.scratch / "pbrt.exr"

    def run(self, size: Size, samples: int, seed: int) -> float:
        """Gives the process's seconds. pbrt has no option for the size, so for another one it
        reads the text from standard input, in the scene's folder."""
        scene = self.trial.scene
        command = [self.program, "--quiet", "--outfile", str(self.output)]
        command += ["--spp", str(samples), "--seed", str(seed)]
        command += ["--nthreads", str(self.trial.threads)]
        command += ["--gpu"] if self.device == "cuda" else []
        is_resized = size != self.own_size
        text = resized(scene_text(scene), size) if is_resized else b""
        self.output.unlink(missing_ok=True)
        started = time.perf_counter()
        subprocess.run(
            command if is_resized else [*command, str(scene)],
            input=text,
            cwd=scene.parent,
            stdout=subprocess.DEVNULL,
            timeout=self.time_limit,
            check=True,
        )
        return time.perf_counter() - started

    def stated_seconds(self) -> float | None:
        """What the last image's header says that rendering took, without loading."""
        with self.output.open("rb") as file:
            _, found, rest = file.read(HEADER_BYTES).partition(TIME_ATTRIBUTE)
        return float(struct.unpack_from("<f", rest)[0]) if found else None

    def timed_run(self) -> Row:
        whole = self.run(self.trial.size, self.trial.samples, 0)
        if seconds := self.stated_seconds():
            return {"seconds": seconds}
        note = "its image states no time, so this is the whole process's"
        return {"seconds": whole, "notes": [note]}

    def quarter_image(self, samples: int, seed: int) -> Image:
        self.run(self.trial.quarter_size, samples, seed)
        return read_exr(self.programs, self.output, self.trial.quarter_size)

    def figures(self) -> Row:
        trial = self.trial
        row: Row = {"description": f"pbrt at {self.program}", "paths": trial.paths}
        row |= fastest(self.timed_run, lambda run: run["seconds"], trial.repeats)
        row["one_sample_seconds"] = fastest(
            lambda: self.run(trial.size, 1, 0), float, trial.repeats
        )
        return row | (
            measure_error(trial, "pbrt", self.quarter_image) if trial.seeds else {}
        )

    def measure(self) -> Row:
        say(f"{self.trial.name}: pbrt")
        try:
            row = self.figures()
        except subprocess.CalledProcessError as error:
            row = {"failed": f"it exited with status {error.returncode}"}
        except subprocess.TimeoutExpired:
            row = {"failed": f"it took over {self.time_limit:g} s"}
        except (OSError, ValueError) as error:
            row = {"failed": str(error)}
        return {"renderer": "pbrt"} | row
