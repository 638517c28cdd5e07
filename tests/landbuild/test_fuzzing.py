"""Spoils good files at random. `FUZZ_ROUNDS=5000 make test ARGS="-k fuzz --timeout=0"` goes on for longer."""

import json
import os
import random
import re

import numpy as np
import pytest
from shapely import GeometryCollection, MultiPolygon, Point, get_parts

from harness.maps import (
    DRIVERS,
    SAMPLE,
    collection,
    esri_json,
    gzipped,
    parts_of,
    projected,
    saved,
    topology,
    written,
    zipped,
)
from harness.programs import fiona

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "12"))
BYTES = [
    b"\0",
    b"\xff",
    b"\xff\xff\xff\x7f",
    b"\0\0\0\0\0\0\xf8\x7f",
    b"\xff\xff\xff\xff\xff\xff\xef\x7f",
    b"-",
    b"e99",
]
VALUES = [None, True, 0, -180, 180, 90, 359, 1e308, 10**400, "", "Point", "Polygon", "Feature", [], [[]], {}, {"a": 1}]


def spoilt_bytes(content, rng):
    content = bytearray(content)
    # A GeoPackage is mostly empty pages.
    places = np.flatnonzero(content).tolist()
    for place in rng.choices(places, k=rng.choice([1, 1, 2, 8])):
        new = rng.choice([*BYTES, *(rng.randbytes(1) for _ in BYTES)])
        content[place : place + rng.choice([len(new)] * 18 + [0, len(content)])] = new
    return content


def spoilt_json(value, rng):
    if rng.random() < 0.01:
        return rng.choice(VALUES)
    if isinstance(value, dict):
        return {key: spoilt_json(each, rng) for key, each in value.items() if rng.random() > 0.01}
    return [spoilt_json(each, rng) for each in value] if isinstance(value, list) else value


def check(run, file):
    status, _, errors = run("--land", file, "--width", 512)
    assert re.fullmatch(r"(In [^\n]+\.\n)*" if status == 0 else r"[A-Z][^\n]+\.\n", errors)
    assert status == 0 or str(file) in errors
    return status


@pytest.mark.parametrize("suffix", [*DRIVERS, ".zip", ".kml", ".gdb", ".gz"])
def test_spoilt_bytes_give_a_mask_or_one_sentence(run, tmp_path, suffix):
    rng, statuses = random.Random(suffix), set()
    pack = {".zip": zipped, ".gz": gzipped}.get(suffix)
    file = tmp_path / f"land{'.shp' if pack else suffix}"
    shapes = [MultiPolygon(get_parts(shape)) for shape in projected(SAMPLE, "EPSG:3857")]
    written(file, shapes, "EPSG:3857", kind="MultiPolygon", rows=[{"n": "one"}, {"n": "two"}])
    if pack:
        parts = [file := pack(file)]
    else:
        parts = sorted(file.glob("*.gdbtabl?")) if file.is_dir() else [file, *parts_of(file)]
    for _ in range(ROUNDS):
        whole = (part := rng.choice(parts)).read_bytes()
        part.write_bytes(spoilt_bytes(whole, rng))
        statuses.add(check(run, file))
        part.write_bytes(whole)
    assert 1 in statuses


CRS = {"type": "name", "properties": {"name": "EPSG:4326"}}
DOCUMENTS = {
    "GeoJSON": collection([GeometryCollection([SAMPLE[0], Point(0, 0)]), SAMPLE[1]], crs=CRS),
    "TopoJSON": topology(land=SAMPLE),
    "Esri JSON": esri_json(),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_spoilt_json_gives_a_mask_or_one_sentence(run, tmp_path, name):
    if name != "GeoJSON":
        fiona()
    whole, rng = json.loads(json.dumps(DOCUMENTS[name])), random.Random(1)
    texts = (json.dumps(spoilt_json(whole, rng)) for _ in range(2 * ROUNDS))
    assert {check(run, saved(tmp_path / "land.json", text)) for text in texts} == {0, 1}
