"""The benchmark's rows as Markdown."""

import math
import statistics
from collections.abc import Callable, Iterable

from measuring import Row


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:#.3g}".rstrip(".")


def efficiency(row: Row) -> float:
    return float(1 / (row["seconds"] * row["error"]))


def error_with_spread(row: Row) -> str:
    errors = row["errors"]
    if len(errors) < 2 or row["error"] == 0:
        return f"{row['error']:.2e}"
    spread = statistics.stdev(errors) / math.sqrt(len(errors)) / row["error"]
    return f"{row['error']:.2e} ± {spread:.0%}"


COLUMNS: dict[str, Callable[[Row], str]] = {
    "rendering, s": lambda row: figure(row["seconds"]),
    "million paths a second": lambda row: figure(row["paths"] / row["seconds"] / 1e6),
    "million rays a second": lambda row: figure(row["rays"] / row["seconds"] / 1e6),
    "build, s": lambda row: figure(row["build_seconds"]),
    "process at `-s 1`, s": lambda row: figure(row["one_sample_seconds"]),
    "device, GB": lambda row: figure(row["peak_bytes"] / 1e9),
    "error": error_with_spread,
    "efficiency": lambda row: figure(efficiency(row)),
}

# Of our row and the other renderer's.
RATIOS: dict[str, Callable[[Row, Row], float]] = {
    "times faster": lambda ours, theirs: theirs["seconds"] / ours["seconds"],
    "our error over its": lambda ours, theirs: ours["error"] / theirs["error"],
    "times as efficient": lambda ours, theirs: efficiency(ours) / efficiency(theirs),
    "our mean over its": lambda ours, theirs: ours["mean"] / theirs["mean"],
}


def markdown(labels: list[str], numbers: Iterable[str], lines: list[list[str]]) -> str:
    head = [*labels, *numbers]
    rule = ["---" if title in labels else "---:" for title in head]
    escaped = (
        [cell.replace("|", "\\|") for cell in line] for line in (head, rule, *lines)
    )
    return "\n".join(f"| {' | '.join(line)} |" for line in escaped)


def cell(column: Callable[[Row], str], row: Row) -> str:
    """Empty where the figure was not measured, or has no value."""
    try:
        return column(row)
    except (KeyError, ZeroDivisionError):
        return ""


def renderer_label(row: Row) -> str:
    return str(row["renderer"]) + (f" ({row['variant']})" if "variant" in row else "")


def figures_table(rows: list[Row]) -> str:
    lines = [
        [
            row["scene"],
            renderer_label(row),
            *(cell(column, row) for column in COLUMNS.values()),
        ]
        for row in rows
    ]
    return markdown(["scene", "renderer"], COLUMNS, lines)


def ratios_table(rows: list[Row], other: str) -> str:
    # A scene without noise has no efficiency.
    noisy = [row for row in rows if row.get("error")]
    ours = {row["scene"]: row for row in noisy if row["renderer"] == "render"}
    ratios = [
        (row["scene"], [ratio(ours[row["scene"]], row) for ratio in RATIOS.values()])
        for row in noisy
        if row["renderer"] == other and row["scene"] in ours
    ]
    if not ratios:
        return ""
    columns = zip(*(values for _, values in ratios))
    ratios.append(("geometric mean", [statistics.geometric_mean(c) for c in columns]))
    lines = [[scene, *(f"{value:.3f}" for value in values)] for scene, values in ratios]
    return markdown([f"against {other}"], RATIOS, lines)


def scaling_table(rows: list[Row]) -> str:
    lines = []
    for row in rows:
        if "cores" in row:
            alone, together = row["one_core_seconds"], row["all_cores_seconds"]
            scaling = f"{alone / together / row['cores']:.0%}"
            lines.append(
                [
                    row["scene"],
                    str(row["cores"]),
                    figure(alone),
                    figure(together),
                    scaling,
                ]
            )
    titles = ["physical cores", "on one, s", "on all, s", "scaling"]
    return markdown(["scene"], titles, lines) if lines else ""


def remarks(rows: list[Row]) -> str:
    lines = []
    for row in rows:
        said = [f"{kind}: {row[kind]}" for kind in ("failed", "skipped") if kind in row]
        for remark in (*said, *row.get("notes", [])):
            lines.append(f"- {row['scene']}, {row['renderer']}: {remark}.")
    return "\n".join(lines)


def report(rows: list[Row]) -> str:
    timed = [row for row in rows if "seconds" in row]
    sections = [
        "; ".join(dict.fromkeys(row["description"] for row in timed)),
        figures_table(timed),
        remarks(rows),
        scaling_table(rows),
        ratios_table(timed, "mitsuba"),
        ratios_table(timed, "mitsuba-splat"),
        ratios_table(timed, "pbrt"),
    ]
    return "\n\n".join(filter(None, sections))
