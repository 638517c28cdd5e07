"""The commands that look after seasons, players, teams and planets, while the server runs."""

from collections import Counter
from datetime import UTC, datetime
from typing import Annotated, TypeAlias

import typer

from terrasweep import clock
from terrasweep.cli.options import DatabaseUrl, DataDir, Land, beside_server, utf_8
from terrasweep.errors import BadInputError

PlayerId: TypeAlias = Annotated[
    str, typer.Argument(metavar="ID", callback=utf_8, help="As `terrasweep players` shows it.")
]
TeamId: TypeAlias = Annotated[str, typer.Argument(metavar="ID", callback=utf_8, help="As `terrasweep teams` shows it.")]
NameOrId: TypeAlias = Annotated[str, typer.Argument(callback=utf_8, help="A part of the name, or an id.")]

commands = typer.Typer()


@commands.command("new-season")
def new_season(data_dir: DataDir = None, land: Land = None, database_url: DatabaseUrl = None) -> None:
    """End the shared world's season. The server starts the next, with a new key."""
    from terrasweep.storage.seasons import end_season, season_under_way
    from terrasweep.world.maskfile import MaskFile, earth_folder

    mask_sha256 = MaskFile.read(land or earth_folder()).info.sha256
    with beside_server(data_dir, database_url) as database, database.writing() as connection:
        end_season(connection, world_id := season_under_way(connection, mask_sha256))
    print(
        f"The season has ended, and stays on view as {world_id}. The next begins when someone opens the shared Earth."
    )


@commands.command()
def players(
    name: NameOrId = "",
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """List the newest 50 players, or those with a name or an id."""
    from terrasweep.storage.players import search_players

    with beside_server(data_dir, database_url) as database:
        for each in search_players(database, name):
            made = f"made {datetime.fromtimestamp(each.created_at, UTC):%Y-%m-%d %H:%M} UTC"
            has = f"{int(each.xp):>11,} XP  planets: {each.planets:<3}"
            print(each.id, "banned" if each.is_banned else "active", made, has, each.name, sep="  ")


@commands.command()
def ban(
    player: PlayerId,
    undo: Annotated[bool, typer.Option("--undo", help="Lift the ban.")] = False,
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Shut a player out, and hide them from the leaderboards and the map."""
    from terrasweep.storage.players import change_account

    with beside_server(data_dir, database_url) as database:
        account = change_account(database, player, is_banned=not undo)
    print(f"{account.name} is {'no longer banned' if undo else 'banned'}.")


@commands.command()
def rename(
    player: PlayerId,
    name: Annotated[str | None, typer.Argument(help="The new name.", show_default=False)] = None,
    unlock: Annotated[bool, typer.Option("--unlock", help="Let the player change their name again.")] = False,
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Give a player a name that they cannot change."""
    from terrasweep.game.names import choose_name
    from terrasweep.storage.players import change_account

    if name is None and not unlock:
        raise BadInputError("Give the new name, or --unlock.")
    changes = {} if name is None else {"name": choose_name(name)}
    with beside_server(data_dir, database_url) as database:
        account = change_account(database, player, is_name_locked=not unlock, **changes)
    print(f"Player {account.id} is now called {account.name}, and {'can' if unlock else 'cannot'} change it.")


@commands.command()
def teams(
    name: NameOrId = "",
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """List the newest 50 teams, or those with a name or an id."""
    from terrasweep.storage.teams import search_teams

    with beside_server(data_dir, database_url) as database:
        for each in search_teams(database, name):
            print(each.id, f"members: {each.members:<7,}", each.name, sep="  ")


@commands.command("rename-team")
def rename_team(
    team: TeamId,
    name: Annotated[str, typer.Argument(help="The new name.")],
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Give a team another name."""
    from terrasweep.game.names import choose_name
    from terrasweep.storage import teams

    name = choose_name(name)
    with beside_server(data_dir, database_url) as database:
        teams.rename_team(database, team, name)
    print(f"Team {team} is now called {name}.")


@commands.command("disband-team")
def disband_team(team: TeamId, data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """End a team for good. Its districts stay with their holders."""
    from terrasweep.storage import teams

    with beside_server(data_dir, database_url) as database:
        name = teams.disband_team(database, team).name
    print(f"{name} has been disbanded. Its districts stay with their holders, and count for no team.")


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
    planet: Annotated[str, typer.Argument(metavar="ID", callback=utf_8, help="As the planet's link has it.")],
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Delete one planet, for good."""
    from terrasweep.storage import deletions

    with beside_server(data_dir, database_url) as database:
        deletions.finish(database, deletions.delete_planet(database, planet))
    print(f"Planet {planet} has been deleted.")


@commands.command("delete-player")
def delete_player(player: PlayerId, data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Delete one player with their planets, games and records, for good."""
    from terrasweep.storage import deletions

    with beside_server(data_dir, database_url) as database:
        deletions.finish(database, deletions.delete_player(database, player))
    print(f"Player {player} has been deleted, with their planets, games and records.")
