"""The results as a Markdown table, as JSON and as a chart."""

import json
import os
import platform
import re
from contextlib import suppress
from dataclasses import asdict
from importlib import metadata
from pathlib import Path

from benchmarks.rows import Row

_PACKAGES = (
    "ms-toollib",
    "numba",
    "numpy",
    "opencv-python-headless",
    "uvicorn",
    "rasterio",
    "rusterize",
    "scipy",
    "titiler.core",
)


def machine() -> str:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
    parts = [f"{processor[0]}, {os.cpu_count()} cores", f"Python {platform.python_version()}"]
    for package in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            parts.append(f"{package} {metadata.version(package)}")
    return "; ".join(parts)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _figure(value: float | None, unit: str) -> str:
    return "missing" if value is None else f"{_number(value)} {unit}".strip()


def _cells(row: Row) -> list[str]:
    peer = f"{row.peer}: {_figure(row.theirs, row.unit)}" if row.peer else ""
    ratio = f"{_number(row.ratio)}×" if row.ratio else ""
    bounds = ("≥", row.least), ("≤", row.most)
    target = ", ".join(f"{sign} {_figure(bound, row.unit)}" for sign, bound in bounds if bound is not None)
    if row.least_ratio is not None:
        target = f"≥ {_number(row.least_ratio)}×"
    return [row.work, _figure(row.ours, row.unit), peer, ratio, target, row.verdict]


def table(rows: list[Row]) -> str:
    lines = [["Work", "Ours", "Peer", "Ratio", "Target", "Verdict"], *map(_cells, rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def save(rows: list[Row], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    records = [asdict(row) | {"ratio": row.ratio, "verdict": row.verdict} for row in rows]
    (folder / "results.json").write_text(json.dumps({"machine": machine(), "rows": records}, indent=2) + "\n")
    _chart([row for row in rows if row.least_ratio], folder / "ratios.png")


def _chart(rows: list[Row], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 1.3 + 0.52 * len(rows)), dpi=120, layout="constrained")
    axes = figure.subplots()
    for place, row in enumerate(rows):
        ratio, target = row.ratio or 0, row.least_ratio or 0
        axes.barh(place, ratio, height=0.62, color="#6fb453" if row.verdict == "met" else "#f0402f")
        axes.vlines(target, place - 0.4, place + 0.4, color="#0a1826", label=None if place else "target")
        label = f"{_number(ratio)}×" if ratio else "missing"
        axes.annotate(label, (max(ratio, target), place), (6, 0), textcoords="offset points", va="center")
    axes.set_yticks(range(len(rows)), [f"{row.work}\nagainst {row.peer}" for row in rows], fontsize=9)
    axes.set_title("Times better than the peer, in the same run", loc="left", fontweight="bold")
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    if rows:
        axes.legend(loc="lower right", frameon=False)
    figure.savefig(path)
