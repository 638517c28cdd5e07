"""Downloads Natural Earth again, for `make sources`.

The checksums are of the files inside each zip, as the same shapefile can be zipped in many ways.
"""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from time import sleep
from typing import Final

import httpx

from terrasweep.errors import SourceError
from terrasweep.landbuild.outputs import replace_together
from terrasweep.landbuild.wording import printable

PUBLISHER: Final = "https://naturalearth.s3.amazonaws.com"
CHECKSUMS: Final = "SHA256SUMS"
_PAUSES: Final = (1, 4, 16)
"""The seconds to wait before each new try."""
_TIMEOUT_SECONDS: Final = 30
_LARGEST_BYTES: Final = 64 * 2**20
_TEMPORARY_STATUSES: Final = (408, 429)


class _TemporaryError(Exception):
    """A failure that another try may not meet."""


def download_sources(folder: Path, address: str) -> Iterator[str]:
    """Downloads the archives, and yields a line on each. It replaces them only once all match their checksums."""
    fresh = {}
    with httpx.Client(timeout=_TIMEOUT_SECONDS, follow_redirects=True) as client:
        for name, checksums in _read_checksums(folder / CHECKSUMS).items():
            scale, theme = name.split("_")[1], "cultural" if "_admin_" in name else "physical"
            content = _download(client, f"{address.rstrip('/')}/{scale}_{theme}/{name}", checksums)
            # `land.json` has the hash of each zip, so one that holds the right files is worth keeping.
            if (folder / name).is_file() and _fault((folder / name).read_bytes(), checksums) is None:
                yield f"{name} is the same as the download."
            else:
                fresh[name] = content
    replace_together(folder, fresh)
    yield from (f"{name} was replaced." for name in fresh)


def _read_checksums(path: Path) -> dict[str, dict[str, str]]:
    """Returns the checksums by archive, and then by the file in it."""
    archives: dict[str, dict[str, str]] = {}
    try:
        for checksum, name in (line.split() for line in path.read_text().splitlines()):
            archives.setdefault(f"{PurePosixPath(name).stem}.zip", {})[name] = checksum
    except (OSError, ValueError) as error:
        raise SourceError(f"Cannot read the checksums in {path}: {error}.") from error
    return archives


def _download(client: httpx.Client, url: str, checksums: Mapping[str, str]) -> bytes:
    pauses = iter(_PAUSES)
    while True:
        try:
            content = _get(client, url)
            if fault := _fault(content, checksums):
                raise _TemporaryError(fault)
            return content
        except (_TemporaryError, httpx.HTTPError, httpx.InvalidURL, SourceError) as error:
            is_lasting = isinstance(error, SourceError | httpx.InvalidURL | httpx.UnsupportedProtocol)
            if is_lasting or (pause := next(pauses, None)) is None:
                cause = str(error).rstrip(".") or type(error).__name__
                raise SourceError(printable(f"Cannot download {url}, so nothing was replaced: {cause}.")) from error
            sleep(pause)


def _get(client: httpx.Client, url: str) -> bytes:
    content = bytearray()
    with client.stream("GET", url) as response:
        if not response.is_success:
            is_temporary = response.is_server_error or response.status_code in _TEMPORARY_STATUSES
            raise (_TemporaryError if is_temporary else SourceError)(f"the server answered {response.status_code}")
        for block in response.iter_bytes():
            content += block
            if len(content) > _LARGEST_BYTES:
                raise SourceError(f"it is larger than {_LARGEST_BYTES:,} bytes")
    return bytes(content)


def _fault(content: bytes, checksums: Mapping[str, str]) -> str | None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name, checksum in checksums.items():
                if name not in archive.namelist():
                    return f"it holds no {name}"
                with archive.open(name) as file:
                    if hashlib.sha256(file.read(_LARGEST_BYTES)).hexdigest() != checksum:
                        return f"{name} does not match its checksum in {CHECKSUMS}, and may be of another release"
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        return "it is not a whole zip archive"
    return None
