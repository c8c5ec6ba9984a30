"""Whether a long list of jobs runs in flat memory, and survives being killed at random.

    python3 tests/bench/many_jobs.py [--jobs 10000] [--kills 20] [--device cuda]

Every job has a small model of its own, and a twentieth of them are bad, each in one of several
ways. The list is rendered once unbroken, and once with SIGKILL, SIGTERM and --resume. It exits with
1 if memory grows, or if the two runs leave different files.
"""

import argparse
import hashlib
import json
import math
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MOST_GROWTH_MEGABYTES = 10
SCENE = """
param file = ""
film { size = 16; samples = 2; transparent = true }
camera { position = [2 * sin(frame), 1.2, 2 * cos(frame)]; look_at = [0, 0.45, 0] }
mesh { file = file; fit = 1 }
environment { color = 1 }
"""


def cone(generator: random.Random) -> str:
    """The text of an OBJ file."""
    sides = generator.randint(20, 200)
    lines = [f"v 0 {generator.uniform(0.5, 2)} 0"]
    for i in range(sides):
        angle = math.tau * i / sides
        lines.append(f"v {math.cos(angle)} 0 {math.sin(angle)}")
    lines += [f"f 1 {i + 2} {(i + 1) % sides + 2}" for i in range(sides)]
    return "\n".join(lines) + "\n"


def write_inputs(folder: Path, count: int) -> set[int]:
    """Writes the scene, the models and the list. Gives the numbers of the bad jobs."""
    generator = random.Random(1)
    bad = set(generator.sample(range(1, count + 1), count // 20))
    (folder / "a.scn").write_text(SCENE)
    (folder / "models").mkdir()
    with (folder / "list").open("w") as jobs:
        for job in range(1, count + 1):
            name = f"models/{job}.obj"
            line = json.dumps({"file": name})
            fault = (
                generator.choice(["model", "missing", "json", "param"])
                if job in bad
                else ""
            )
            if fault != "missing":
                damage = "f 1 2 99999\n" if fault == "model" else ""
                (folder / name).write_text(cone(generator) + damage)
            faulty_lines = {"json": line[:-3], "param": line.replace("file", "flie")}
            print(faulty_lines.get(fault, line), file=jobs)
    return bad


def start(command: list[str], folder: Path, output: str) -> subprocess.Popen[bytes]:
    """Starts a run that writes its images and its reports into the folder `output`."""
    options = ["-o", f"{output}/{{job}}/%04d.png", "--stats", f"{output}/stats"]
    options += ["--depfile", f"{output}/deps"]
    return subprocess.Popen(command + options, cwd=folder, stderr=subprocess.DEVNULL)


def resident_megabytes(process: subprocess.Popen[bytes]) -> list[float]:
    """Samples its memory until it ends."""
    samples = []
    while process.poll() is None:
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmRSS:"):
                samples.append(int(line.split()[1]) / 1000)
        time.sleep(0.05)
    return samples


def digests(folder: Path) -> dict[str, bytes]:
    """Of every file, hidden ones too. The stats are left out, since they hold times."""
    return {
        str(path.relative_to(folder)): hashlib.sha256(
            path.read_bytes().replace(f"{folder.name}/".encode(), b"")
        ).digest()
        for path in folder.rglob("*")
        if path.is_file() and path.name != "stats"
    }


def run_unbroken(command: list[str], folder: Path, bad: set[int]) -> bool:
    """Prints its time and memory. True if the memory is flat and just the bad jobs fail."""
    started = time.monotonic()
    process = start(command, folder, "whole")
    samples = resident_megabytes(process)
    print(
        f"unbroken: {time.monotonic() - started:.1f} s, exit status {process.returncode}"
    )
    fifth = max(len(samples) // 5, 1)
    peaks = [max(samples[i * fifth : (i + 1) * fifth], default=0) for i in range(5)]
    print(
        "peak memory in each fifth of the run:",
        ", ".join(f"{peak:.1f} MB" for peak in peaks),
    )
    records = map(json.loads, (folder / "whole/stats").read_text().splitlines())
    failed = {record["job"] for record in records if "error" in record}
    print(f"{len(failed)} jobs failed, of {len(bad)} bad ones")
    return failed == bad and max(peaks) < peaks[0] + MOST_GROWTH_MEGABYTES


def run_broken(command: list[str], folder: Path, count: int, kills: int) -> None:
    """Kills each run soon after it has come to a random job."""
    generator = random.Random(2)
    resuming = [*command, "--resume"]
    for job in sorted(generator.sample(range(1, count + 1), kills)):
        process = start(resuming, folder, "broken")
        signs = [folder / f"broken/{later:06}" for later in range(job, job + 3)]
        while process.poll() is None and not any(sign.exists() for sign in signs):
            time.sleep(0.002)
        time.sleep(generator.uniform(0, 0.01))
        process.send_signal(
            generator.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM])
        )
        process.wait()
    start(resuming, folder, "broken").wait()
    started = time.monotonic()
    start(resuming, folder, "broken").wait()
    print(f"resuming the finished list: {time.monotonic() - started:.1f} s")


def main() -> int:
    """Gives the exit status."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--jobs", type=int, default=10000)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--render", type=Path, default=Path("build/render"))
    arguments = parser.parse_args()
    command = [
        str(arguments.render.resolve()),
        "a.scn",
        "--jobs",
        "list",
        "--keep-going",
    ]
    command += ["--frames", "1-2", "--device", arguments.device]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        is_sound = run_unbroken(command, folder, write_inputs(folder, arguments.jobs))
        run_broken(command, folder, arguments.jobs, arguments.kills)
        whole, broken = digests(folder / "whole"), digests(folder / "broken")
    different = sorted(
        name for name in whole | broken if whole.get(name) != broken.get(name)
    )
    print(
        f"after {arguments.kills} kills, {len(different)} of {len(whole)} files differ"
    )
    print(*different[:10], sep="\n", end="")
    return 0 if is_sound and not different else 1


if __name__ == "__main__":
    sys.exit(main())
