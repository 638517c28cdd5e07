"""The saves that a release wrote, which are kept as fixtures."""

import gzip
from pathlib import Path

from terrasweep.storage.sqlite import FILE_NAME

FILES = Path(__file__).parent / "sixth_schema"


def unpack(name, folder):
    (folder / FILE_NAME).write_bytes(gzip.decompress((FILES / f"{name}.sqlite3.gz").read_bytes()))
