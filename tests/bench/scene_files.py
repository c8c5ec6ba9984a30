"""Finds the scenes to measure, and tells their formats apart."""

import re
from pathlib import Path

from measure_pbrt import scene_text

SUFFIXES = (".scn", ".pbrt", ".pbrt.gz", ".xml")

# A file without this is one that others include.
MARKS = {
    "pbrt": re.compile(rb"^[^#\n]*\bWorldBegin\b", re.MULTILINE),
    "mitsuba": re.compile(rb"<sensor\b"),
}


def format_of(scene: Path) -> str:
    suffix = Path(scene.name.lower().removesuffix(".gz")).suffix
    return {".pbrt": "pbrt", ".xml": "mitsuba"}.get(suffix, "scn")


def is_foreign_scene(file: Path) -> bool:
    mark = MARKS.get(format_of(file))
    return bool(mark and file.is_file() and mark.search(scene_text(file)))


def scenes_in(folder: Path) -> list[Path]:
    """Published scenes each have a folder of their own, so those are looked into too."""
    candidates = [*folder.glob("*"), *folder.glob("*/*")]
    return sorted([*folder.glob("*.scn"), *filter(is_foreign_scene, candidates)])


def named_scenes(folder: Path, name: str) -> list[Path]:
    files = [folder / f"{name}{suffix}" for suffix in ("", *SUFFIXES)]
    found = [file for file in files if file.is_file()][:1]
    return found or scenes_in(folder / name) or [folder / name]


def find_scenes(first: Path, names: list[str]) -> dict[str, Path]:
    """By what the tables call them. `first` is a folder, or else it and the rest are files."""
    if not first.is_dir():
        return {str(file): file for file in (first, *map(Path, names))}
    named = [scene for name in names for scene in named_scenes(first, name)]
    return {
        str(scene).removeprefix(f"{first}/").removesuffix(".scn"): scene
        for scene in named or scenes_in(first)
    }
