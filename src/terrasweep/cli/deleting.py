"""The commands that delete from a save, while the server runs."""

from collections import Counter
from datetime import UTC, datetime
from typing import Annotated

import typer

from terrasweep import clock
from terrasweep.cli.options import DatabaseUrl, DataDir, beside_server

commands = typer.Typer()


@commands.command()
def prune(
    days: Annotated[int, typer.Option(min=0, max=36_500, help="How long a thing must have gone unused.")] = 90,
    dug: Annotated[bool, typer.Option("--dug", help="Also planets that were dug or flagged.")] = False,
    delete: Annotated[bool, typer.Option("--delete", help="Delete what is listed, for good.")] = False,
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """List abandoned things: planets never dug, unfinished games, and players with nothing else."""
    from terrasweep.storage import pruning

    counts, size = Counter[str](), 0
    with beside_server(data_dir, database_url) as database:
        for each in pruning.prune(database, clock.now() - days * 24 * 3600, with_dug=dug, is_deleting=delete):
            counts[each.kind] += 1
            size += each.size
            used = f"last used {datetime.fromtimestamp(each.last_used_at, UTC):%Y-%m-%d}"
            print(f"{each.kind:<6}  {each.id:<32}  {used}  {each.size / 1000:>9,.1f} kB")
    tally = ", ".join(f"{kind}s: {counts[kind]:,}" for kind in ("planet", "game", "player"))
    print(f"{'Deleted' if delete else 'Found'} {tally}, in about {size / 1e6:,.1f} MB.")
    if counts and not delete:
        print("Nothing was deleted: add --delete to do that.")


@commands.command("delete-planet")
def delete_planet(
    planet: Annotated[str, typer.Argument(metavar="ID", help="As the planet's link has it.")],
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Delete one planet, for good."""
    from terrasweep.storage import deletions

    with beside_server(data_dir, database_url) as database:
        deletions.finish(database, deletions.delete_planet(database, planet))
    print(f"Planet {planet} has been deleted.")


@commands.command("delete-player")
def delete_player(
    player: Annotated[str, typer.Argument(metavar="ID", help="As `terrasweep players` shows it.")],
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Delete one player with their planets, games and records, for good."""
    from terrasweep.storage import deletions

    with beside_server(data_dir, database_url) as database:
        deletions.finish(database, deletions.delete_player(database, player))
    print(f"Player {player} has been deleted, with their planets, games and records.")
