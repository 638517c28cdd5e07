"""The last release, taken from the clone's history to be measured beside us."""

import atexit
import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from benchmarks.rows import ROOT

RELEASE = "074f876"


@cache
def release_environment() -> dict[str, str] | None:
    """The environment in which `terrasweep` is the release. A shallow clone lacks it."""
    archive = subprocess.run(["git", "archive", RELEASE, "src", "data"], cwd=ROOT, capture_output=True, check=False)
    if archive.returncode:
        return None
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return os.environ | {"PYTHONPATH": str(folder / "src")}
