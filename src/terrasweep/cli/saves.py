"""The commands that copy a whole save."""

from pathlib import Path
from typing import Annotated, TypeAlias

import typer

from terrasweep.cli.options import DataDir, data_folder, setting
from terrasweep.errors import BadInputError, needing_extra

UnwantedUrl: TypeAlias = Annotated[str | None, setting("database-url", "", hidden=True)]

commands = typer.Typer()


def _only_for_a_folder(database_url: str | None, instead: str) -> None:
    """The URL can come from the environment, and the data folder would then be the wrong thing to work on."""
    if database_url:
        raise BadInputError(f"This command is for a data folder. With a database URL, use PostgreSQL's {instead}.")


@commands.command()
def backup(
    file: Annotated[Path, typer.Argument(help="A new file.")],
    data_dir: DataDir = None,
    database_url: UnwantedUrl = None,
) -> None:
    """Copy all that is saved to one file, even while the server runs."""
    _only_for_a_folder(database_url, "pg_dump")
    from terrasweep.storage.backups import back_up

    back_up(data_folder(data_dir), file)
    print(f"Backed up to {file}. It holds the shared world's key, so keep it private.")


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A backup.")], data_dir: DataDir = None, database_url: UnwantedUrl = None
) -> None:
    """Put a backup in the data folder, while the server is stopped."""
    _only_for_a_folder(database_url, "pg_restore")
    from terrasweep.storage import backups

    aside = backups.restore(file, data_folder(data_dir))
    print(f"Restored {file}." + (f" The save that it replaced is in {aside}." if aside else ""))


@commands.command()
def migrate(
    database_url: Annotated[str, setting("database-url", "An empty PostgreSQL database.", metavar="URL")],
    data_dir: DataDir = None,
) -> None:
    """Copy a data folder into PostgreSQL and verify it, while the server is stopped."""
    with needing_extra("PostgreSQL", "cluster"):
        from terrasweep.storage.moving import move_to_postgres

    rows = move_to_postgres(data_folder(data_dir), database_url)
    print(f"Copied players: {rows['players']:,}, worlds: {rows['worlds']:,}, classic games: {rows['games']:,}.")
    print(f"All {sum(rows.values()):,} rows read back the same. {data_folder(data_dir)} is as it was.")
