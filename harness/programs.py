"""Programs that pip cannot install."""

import os
import shutil
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from scripts.cluster.programs import MissingProgramError, find_nginx

CHROMIUM_NAMES = (os.environ.get("CHROMIUM") or "chromium", "chromium-browser", "google-chrome")


def need(name, how_to_install, *candidates):
    """The path of the first candidate there is. Without one the test is skipped, or in CI fails."""
    for candidate in candidates:
        if path := shutil.which(candidate):
            return path
    return _do_without(name, how_to_install)


def _do_without(name, how_to_install):
    message = f"{name} is missing: {how_to_install}."
    if os.environ.get("CI"):
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


@contextmanager
def _skipped_if_missing():
    try:
        yield
    except MissingProgramError as error:
        _do_without(*str(error).rstrip(".").split(" is missing: "))


@contextmanager
def running(program):
    """One of `scripts.cluster.programs`."""
    with ExitStack() as stack:
        with _skipped_if_missing():
            stack.enter_context(program)
        yield program


def nginx():
    with _skipped_if_missing():
        return find_nginx()


def chromium():
    how = "install it (Debian: apt install chromium), or set CHROMIUM to its path"
    return need("Chromium", how, *CHROMIUM_NAMES)


def cheapest_chromium():
    """The headless shell if there is one: the same engine with no window around it, for half the CPU time."""
    how = "install it (Debian: apt install chromium-headless-shell), or set CHROMIUM to its path"
    return need("Chromium", how, os.environ.get("CHROMIUM") or "chromium-headless-shell", *CHROMIUM_NAMES)


def firefox():
    how = "install it (Debian: apt install firefox-esr), or set FIREFOX to its path"
    return need("Firefox", how, os.environ.get("FIREFOX") or "firefox-esr", "firefox")


def node():
    return need("Node", "install version 20 or later (Debian 13: apt install nodejs npm, or see nodejs.org)", "node")


def leaflet():
    folder = Path(__file__).parents[1] / "node_modules" / "leaflet" / "dist"
    return folder if folder.is_dir() else _do_without("Leaflet", "install Node with npm, and run make test or npm ci")


def fiona():
    return pytest.importorskip("fiona", reason="fiona is missing: it has no wheel for Arm Linux or Python 3.14.")


def systemd_analyze():
    if sys.platform != "linux":
        pytest.skip("Only Linux has systemd.")
    return need("systemd", "install it (Debian: apt install systemd)", "systemd-analyze")


def openssl():
    return need("OpenSSL", "install it (Debian: apt install openssl)", "openssl")
