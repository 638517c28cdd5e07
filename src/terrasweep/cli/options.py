"""The options that several commands take, and the save that they name."""

import re
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import platformdirs
import typer

from terrasweep.errors import BadInputError, StorageError, needing_extra

if TYPE_CHECKING:
    from terrasweep.storage.database import Database


def setting(name: str, help_text: str, **options: Any) -> object:
    """Declares an option that an environment variable can give too."""
    return typer.Option(f"--{name}", envvar=f"TERRASWEEP_{name.upper().replace('-', '_')}", help=help_text, **options)


def utf_8(text: str | None) -> str | None:
    """Checks an argument that is looked up in the save. Python passes on a terminal's other bytes as surrogates."""
    if text and re.search("[\ud800-\udfff]", text):
        raise BadInputError(f"Give names and ids in UTF-8, which {text!a} is not.")
    return text


DataDir: TypeAlias = Annotated[
    Path | None, setting("data-dir", "Where games are saved.  [default: your data folder]", metavar="DIR")
]
DatabaseUrl: TypeAlias = Annotated[
    str | None, setting("database-url", "A cluster's PostgreSQL, in place of the data folder.", metavar="URL")
]
Land: TypeAlias = Annotated[Path | None, setting("land", "The built mask to play on.  [default: Earth]", metavar="DIR")]


def data_folder(data_dir: Path | None) -> Path:
    if data_dir:
        return data_dir
    try:
        folder = platformdirs.user_data_path("terrasweep").expanduser()
        folder.mkdir(parents=True, exist_ok=True)
    except (RuntimeError, OSError) as error:
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) else "this user has none"
        raise StorageError(f"Games cannot be saved in a home folder ({cause}), so give --data-dir.") from error
    return folder


def beside_server(data_dir: Path | None, database_url: str | None) -> "closing[Database]":
    """Opens the save for a `with` block, in a way that leaves a running server undisturbed."""
    if database_url:
        with needing_extra("PostgreSQL", "cluster"):
            from terrasweep.storage.postgres import PostgresDatabase
        return closing(PostgresDatabase(database_url, may_migrate=False))
    from terrasweep.storage.sqlite import SqliteDatabase

    return closing(SqliteDatabase(data_folder(data_dir), is_owner=False))
