"""`make sources`, against a server of the test's own."""

import hashlib
import io
import runpy
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from terrasweep.landbuild import download

ROOT = Path(__file__).parents[2]
PATHS = {"ne_10m_admin_0_countries": "/10m_cultural", "ne_110m_land": "/110m_physical"}
FIRST, LAST = PATHS


def archive(name, content=None, extra="README"):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as file:
        file.writestr(zipfile.ZipInfo(f"{name}.shp"), content or name)
        file.writestr(zipfile.ZipInfo(extra), "")
    return buffer.getvalue()


FAULTS = {
    "busy": (503, b"", 0),
    "cut off": (200, b"PK", 99),
    "a page": (200, b"<html>", 0),
    "another release": (200, archive(LAST, "changed"), 0),
    "missing": (404, b"", 0),
}


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    """Runs the script while the last archive meets some faults in turn. Returns its failure and its pauses."""
    faults, pauses = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = Path(self.path).stem
            status, body, unsent = (200 if self.path == f"{PATHS[name]}/{name}.zip" else 404), archive(name), 0
            if name == LAST and faults:
                status, body, unsent = FAULTS[faults.pop(0)]
            self.send_response(status)
            self.send_header("Content-Length", str(len(body) + unsent))
            self.end_headers()
            self.wfile.write(body)

    def fetch(*names):
        faults[:] = names
        try:
            runpy.run_path(str(ROOT / "scripts" / "fetch_sources.py"), run_name="__main__")
        except SystemExit as stop:
            return stop.code, pauses
        return None, pauses

    sums = (f"{hashlib.sha256(name.encode()).hexdigest()}  {name}.shp\n" for name in PATHS)
    (tmp_path / "SHA256SUMS").write_text("".join(sums))
    (tmp_path / f"{FIRST}.zip").write_bytes(b"damaged")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        mirror = f"http://127.0.0.1:{server.server_port}/"
        monkeypatch.setattr(sys, "argv", ["fetch_sources.py", "--mirror", mirror, "--folder", str(tmp_path)])
        monkeypatch.setattr(download, "sleep", pauses.append)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield fetch
        server.shutdown()


def archives_in(folder):
    return {path.stem: path.read_bytes() for path in folder.iterdir() if path.name != "SHA256SUMS"}


def test_passing_faults_are_retried_and_bad_or_missing_archives_replaced(fetch, tmp_path):
    assert fetch("busy", "cut off", "a page") == (None, [1, 4, 16])
    assert archives_in(tmp_path) == {name: archive(name) for name in PATHS}


def test_an_archive_that_holds_the_right_files_is_kept(fetch, tmp_path):
    (tmp_path / f"{LAST}.zip").write_bytes(ours := archive(LAST, extra="zipped here"))
    assert fetch() == (None, [])
    assert archives_in(tmp_path) == {FIRST: archive(FIRST), LAST: ours}


@pytest.mark.parametrize(("fault", "cause", "retries"), [("another release", "checksum", 3), ("missing", "404", 0)])
def test_one_lasting_fault_replaces_nothing(fetch, tmp_path, fault, cause, retries):
    sentence, pauses = fetch(*[fault] * 4)
    assert f"{LAST}.zip" in sentence
    assert cause in sentence
    assert len(pauses) == retries
    assert archives_in(tmp_path) == {FIRST: b"damaged"}


def test_the_checksums_are_those_of_the_committed_archives():
    folder = ROOT / "data" / "natural-earth"
    checksums = download._read_checksums(folder / "SHA256SUMS")
    faults = {path.name: download._fault(path.read_bytes(), checksums[path.name]) for path in folder.glob("*.zip")}
    assert faults == dict.fromkeys(checksums)
