import argparse
import importlib
import sys
import time
from pathlib import Path

from benchmarks import report
from benchmarks.rows import ROOT

HEADLINES = ("build", "engine", "solve", "classic", "tiles")
GROUPS = (
    *HEADLINES,
    "first_start",
    "serving",
    "crowd",
    "largest_crowd",
    "greed",
    "aged",
    "kills",
    "cluster",
    "troubles",
    "page",
    "release",
    "scale",
    "balance",
    "campaign",
    "save",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description="Measures Terrasweep beside its peers.")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--only", nargs="+", choices=GROUPS, help="the groups to run, in place of the headlines")
    choice.add_argument("--all", dest="only", action="store_const", const=GROUPS, help="run every group")
    parser.add_argument("--out", type=Path, default=ROOT / "build" / "bench", help="where the JSON and chart go")
    arguments = parser.parse_args()
    start = time.monotonic()
    rows = []
    try:
        for group in arguments.only or HEADLINES:
            print(f"Measuring: {group}", file=sys.stderr, flush=True)
            rows += importlib.import_module(f"benchmarks.{group}").measure()
    finally:  # A group that fails, or Ctrl-C, does not cost the figures before it.
        print(report.table(rows))
    report.save(rows, arguments.out)
    verdicts = [row.verdict for row in rows]
    print("\nTargets:", ", ".join(f"{verdicts.count(kind)} {kind.lower()}" for kind in ("met", "NOT MET", "missing")))
    print(f"{report.machine()}\nTook {time.monotonic() - start:.0f} s. The JSON and chart are in {arguments.out}.")


if __name__ == "__main__":
    main()
