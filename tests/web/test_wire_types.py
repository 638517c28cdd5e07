"""The page's types for what travels, which `scripts/wire_types.py` writes."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import pytest

from scripts.wire_types import Declarations

ROOT = Path(__file__).parents[2]


def run_step_of(target, folder):
    """Runs the generator in `folder` as the Makefile's recipe for `target` does."""
    (recipe,) = re.findall(rf"^{target}:.*\n((?:\t.*\n)+)", (ROOT / "Makefile").read_text(), re.MULTILINE)
    (arguments,) = re.findall(r"^\t\$\(BIN\)/python (.*wire_types.*)", recipe, re.MULTILINE)
    environment = os.environ | {"PYTHONPATH": str(folder / "src")}
    command = [sys.executable, *arguments.split()]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def declared(kind):
    declarations = Declarations()
    declarations.describe(msgspec.inspect.type_info(kind))
    return " ".join(str(declarations).split()).partition("Python. ")[2]


def test_the_lint_fails_once_a_struct_has_changed_and_formatting_mends_it(tmp_path):
    for folder in ("src", "scripts"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    players = tmp_path / "src/terrasweep/protocol/players.py"
    players.write_text(players.read_text().replace("    expires_at: float", "    ends_at: float | None"))

    drifted = run_step_of("lint", tmp_path)
    assert (drifted.returncode, "make format" in drifted.stderr) == (1, True)
    assert run_step_of("format", tmp_path).returncode == 0
    assert "  ends_at: number | null;" in (tmp_path / "src/terrasweep/web/kit/net/wire.d.ts").read_text()
    assert run_step_of("lint", tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("options", "fields"),
    [
        ({}, "near: string | null; far: number | null;"),
        ({"omit_defaults": True}, "near: string | null; far?: number;"),
        ({"forbid_unknown_fields": True}, "near: string | null; far?: number | null;"),
        ({"tag": "t", "rename": "upper"}, 'type: "t"; NEAR: string | null; FAR: number | null;'),
    ],
)
def test_a_field_is_optional_only_where_it_can_be_missing(options, fields):
    struct = msgspec.defstruct("Thing", [("near", str | None), ("far", int | None, None)], **options)
    assert declared(struct) == f"export interface Thing {{ {fields} }}"


def test_containers_keep_their_shapes():
    class Row(NamedTuple):
        choices: list[Literal["a", "b"]]
        pairs: dict[str, tuple[int, bool]]

    assert declared(Row) == 'export type Row = [choices: ("a" | "b")[], pairs: { [key: string]: [number, boolean] }];'


def test_what_would_be_typed_wrongly_is_refused():
    with pytest.raises(TypeError, match="no TypeScript"):
        declared(bytes)
    with pytest.raises(TypeError, match="called Twin"):
        declared(tuple[msgspec.defstruct("Twin", []), msgspec.defstruct("Twin", [])])
