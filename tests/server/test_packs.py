"""A map's scenery: its files, and the addresses that keep it for good."""

import gzip
import zipfile

import pytest

from harness.answers import assert_refused
from harness.saves import all_land, write_mask
from harness.server import Server
from terrasweep.errors import MaskError
from terrasweep.world.packs import Pack, encode_pack

LAND = all_land(512).info.sha256
ENTRIES = {"0/0.png": b"picture" * 20, "names.json.gz": gzip.compress(b"[1]", mtime=0)}


def test_a_pack_has_the_same_bytes_whatever_the_order_of_its_entries():
    assert encode_pack(LAND, ENTRIES) == encode_pack(LAND, dict(reversed(ENTRIES.items())))


def test_a_pack_that_is_missing_or_for_other_land_is_left_out(tmp_path):
    (tmp_path / "relief.zip").write_bytes(encode_pack("other", ENTRIES))
    assert Pack.open(tmp_path, "relief", LAND) is Pack.open(tmp_path, "labels", LAND) is None


@pytest.mark.parametrize("damage", [lambda good: good[:-30], lambda good: good.replace(b"picture", b"Picture", 1)])
def test_a_damaged_pack_is_refused_by_name(tmp_path, damage):
    (tmp_path / "relief.zip").write_bytes(damage(encode_pack(LAND, ENTRIES)))
    with pytest.raises(MaskError, match=r"relief\.zip is truncated or damaged"):
        Pack.open(tmp_path, "relief", LAND)


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_pack_whose_damage_marks_an_entry_as_compressed_is_refused_by_name(tmp_path, method):
    content = bytearray(encode_pack(LAND, ENTRIES))
    content[content.index(b"PK\1\2") + 10] = method
    (tmp_path / "relief.zip").write_bytes(content)
    with pytest.raises(MaskError, match=r"relief\.zip is truncated or damaged: an entry is compressed"):
        Pack.open(tmp_path, "relief", LAND)


def test_a_pack_of_a_later_format_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "relief.zip", "w") as archive:
        archive.writestr("pack.json", '{"format": 2}')
    with pytest.raises(MaskError, match="has format 2"):
        Pack.open(tmp_path, "relief", LAND)


def test_all_worlds_of_a_map_share_addresses_that_change_with_their_content(tmp_path):
    land = write_mask(tmp_path / "land", 512)
    (land / "relief.zip").write_bytes(encode_pack(LAND, ENTRIES))
    with Server(tmp_path / "data", "--land", land) as server:
        client = server.client()
        addresses = client.get("/page/worlds/earth/geography").json()
        assert addresses == client.get(f"/page/worlds/{server.planet().id}/geography").json()
        assert (addresses["labels"], addresses["districts"]) == (None, None)
        picture = client.get(f"{addresses['relief']}0/0.png")
        assert (picture.content, picture.headers["content-type"]) == (ENTRIES["0/0.png"], "image/png")
        assert picture.headers["cache-control"] == "public, max-age=31536000, immutable"
        assert client.get(f"{addresses['relief']}names.json.gz").json() == [1]
        server.stop()
        (land / "relief.zip").write_bytes(encode_pack(LAND, {"0/0.png": b"another"}))
        server.start()
        assert client.get("/page/worlds/earth/geography").json()["relief"] != addresses["relief"]
        gone = client.get(f"{addresses['relief']}0/0.png")
        assert_refused(gone, 404, "no such file")
        assert "immutable" not in gone.headers.get("cache-control", "")
