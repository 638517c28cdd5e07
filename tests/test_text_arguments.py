"""A name or an id that a terminal sends in another encoding than UTF-8 is refused in a sentence."""

from harness.commands import failure_of
from terrasweep.storage.sqlite import SqliteDatabase

LATIN_1 = "café".encode("latin-1").decode(errors="surrogateescape")
COMMANDS = ["players", "teams", "ban", "rename --unlock", "disband-team", "delete-planet", "delete-player"]


def test_a_name_or_an_id_must_be_utf_8(tmp_path):
    SqliteDatabase(tmp_path).close()
    calls = [[*command.split(), LATIN_1] for command in COMMANDS]
    calls += [["rename-team", LATIN_1, "Owls"], ["export", "--world", LATIN_1, "--out", tmp_path / "a.tif"]]
    for call in calls:
        assert "UTF-8" in failure_of(*call, "--data-dir", tmp_path), call
