"""The commands that check or copy a whole save."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Final, TypeAlias

import typer

from terrasweep.cli.options import DatabaseUrl, DataDir, beside_server, data_folder, setting
from terrasweep.errors import BadInputError, DamagedError, needing_extra

RefusedDatabaseUrl: TypeAlias = Annotated[str | None, setting("database-url", "", hidden=True)]
AllowDamage: TypeAlias = Annotated[
    bool, typer.Option("--allow-damage", help="Copy a damaged save as it is, so that its sound worlds are kept.")
]

_MOST_NAMED_IN_A_REFUSAL: Final = 10

commands = typer.Typer()


def _only_for_a_folder(database_url: str | None, instead: str) -> None:
    """Refuses a database URL. One from the environment would mean that the data folder is not the save in use."""
    if database_url:
        raise BadInputError(f"This command is for a data folder. With a database URL, use PostgreSQL's {instead}.")


def _check_copy(allow_damage: bool, folder: Path, source: Path) -> None:
    from terrasweep.storage.backups import check_folder

    named: list[str] = []

    def report(damage: str) -> None:
        if allow_damage:
            print(damage, file=sys.stderr)
        elif len(named) <= _MOST_NAMED_IN_A_REFUSAL:
            named.append(damage if len(named) < _MOST_NAMED_IN_A_REFUSAL else "`terrasweep check` lists the rest.")

    check_folder(folder, source, report)
    if named:
        advice = "To copy it as it is, with its sound worlds, give --allow-damage."
        raise DamagedError(" ".join([f"{source} is damaged, so nothing was copied.", *named, advice]))


@commands.command()
def check(
    file: Annotated[Path | None, typer.Argument(help="A backup, to check in place of the server's save.")] = None,
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Read all that is saved and name what is damaged, even while the server runs."""
    from terrasweep.storage import backups, damage, sqlite

    count = 0

    def report(sentence: str) -> None:
        nonlocal count
        count += 1
        print(sentence, flush=True)

    source: Path | str
    if file:
        with backups.copy_of_backup(source := file) as copy:
            backups.check_folder(copy, file, report)
    elif database_url:
        source = "The PostgreSQL database"
        with beside_server(None, database_url) as database:
            damage.find_damage(database, report)
    else:
        source = sqlite.saved_file(data_folder(data_dir))
        backups.check_folder(source.parent, source, report)
    if count:
        raise DamagedError(f"{source} is damaged in {count:,} {'place' if count == 1 else 'places'}.")
    print(f"{source} is sound.")


@commands.command()
def backup(
    file: Annotated[Path, typer.Argument(help="A new file.")],
    data_dir: DataDir = None,
    allow_damage: AllowDamage = False,
    database_url: RefusedDatabaseUrl = None,
) -> None:
    """Copy all that is saved to one file, even while the server runs."""
    _only_for_a_folder(database_url, "pg_dump")
    from terrasweep.storage.backups import back_up

    back_up(data_folder(data_dir), file, partial(_check_copy, allow_damage))
    print(f"Backed up to {file}. It holds the shared world's key, so keep it private.")


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A backup.")],
    data_dir: DataDir = None,
    allow_damage: AllowDamage = False,
    database_url: RefusedDatabaseUrl = None,
) -> None:
    """Put a backup in the data folder, while the server is stopped."""
    _only_for_a_folder(database_url, "pg_restore")
    from terrasweep.storage import backups

    aside = backups.restore(file, data_folder(data_dir), partial(_check_copy, allow_damage))
    print(f"Restored {file}." + (f" The save that it replaced is in {aside}." if aside else ""))


@commands.command()
def migrate(
    database_url: Annotated[str, setting("database-url", "An empty PostgreSQL database.", metavar="URL")],
    data_dir: DataDir = None,
    allow_damage: AllowDamage = False,
) -> None:
    """Copy a data folder into PostgreSQL and verify it, while the server is stopped."""
    with needing_extra("PostgreSQL", "cluster"):
        from terrasweep.storage.moving import move_to_postgres

    rows = move_to_postgres(data_folder(data_dir), database_url, partial(_check_copy, allow_damage))
    print(f"Copied players: {rows['players']:,}, worlds: {rows['worlds']:,}, classic games: {rows['games']:,}.")
    print(f"All {sum(rows.values()):,} rows read back the same. {data_folder(data_dir)} is as it was.")
