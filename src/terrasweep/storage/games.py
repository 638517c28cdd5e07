"""Saves and loads classic games. None stays in memory: a change reads one and writes it back, in one transaction."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

import msgspec
import numpy as np
from sqlalchemy import Connection, Row, bindparam, delete, exists, insert, select, update

from terrasweep import clock
from terrasweep.classic.board import Board
from terrasweep.classic.field import Mines
from terrasweep.classic.game import Game, Result
from terrasweep.classic.layout import SEED_BYTES
from terrasweep.classic.races import Race
from terrasweep.clock import Moment
from terrasweep.errors import DamagedError, NotFoundError, NotYoursError, RefusedError, UnknownPlayerError
from terrasweep.grid import Cell
from terrasweep.protocol.classic import Action, ClassicGame, GameMove, Log, Mode, RacePlace, Replay, Setup
from terrasweep.storage.database import Database, could_be_saved
from terrasweep.storage.records import save_record
from terrasweep.storage.schema import game_moves, games, players
from terrasweep.storage.scores import today

_UNSTARTED_KEPT_SECONDS: Final = 7 * 24 * 3600
_EXPIRIES_A_GAME: Final = 4

_IS_THIS: Final = games.c.id == bindparam("game")
_IS_ITS_MOVE: Final = game_moves.c.game_id == bindparam("game")
_LOAD: Final = (
    select(*(column for column in games.c if column.name != "log")).join(players).where(_IS_THIS, ~players.c.is_deleted)
)
_SAVE: Final = update(games).where(_IS_THIS)
_HOLD_PLAYER: Final = (
    select(players.c.id)
    .where(players.c.id == bindparam("player"), ~players.c.is_deleted)
    .with_for_update(read=True, key_share=True)
)
_FIND_MOVE: Final = select(games.c.id).where(
    _IS_THIS,
    games.c.player_id == bindparam("player"),
    # A finished game keeps only its last move's id.
    (games.c.last_move_id == bindparam("move"))
    | exists().where(_IS_ITS_MOVE, game_moves.c.move_id == bindparam("move")),
)
_ACTIONS: Final = select(*game_moves.c[*Action._fields]).where(_IS_ITS_MOVE).order_by(game_moves.c.number)
_UNTOUCHED: Final = select(games.c.id).where(games.c.expires_at < bindparam("now")).limit(_EXPIRIES_A_GAME)
_EXPIRE: Final = delete(games).where(games.c.id.in_(_UNTOUCHED.with_for_update(skip_locked=True)))


class GameStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, game: Game) -> None:
        self._database.check_room()
        with self._database.writing() as connection:
            add_game(connection, game)

    def load(self, game_id: str) -> Game:
        with self._database.reading() as connection:
            return load_game(connection, game_id)

    def shown(self, game_id: str, viewer_id: str | None) -> ClassicGame:
        with self._database.reading() as connection:
            return _load_to_show(connection, game_id, viewer_id).shown()

    def has_played(self, game_id: str, player_id: str, move_id: str) -> bool:
        with self._database.reading() as connection:
            return could_be_saved(game_id) and _has_played(connection, game_id, player_id, move_id)

    def play(self, game_id: str, player_id: str, move: GameMove, now: Moment, mines: Mines | None) -> Game | None:
        """Plays and saves a move. Returns the game after it, or None if the move needs `mines`."""
        this_game = {"game": game_id}
        with self._changing(game_id, player_id, "ranked") as (connection, game):
            if move.id and _has_played(connection, game_id, player_id, move.id):
                return game
            if (action := game.play(move, now, mines)) is None:
                return None
            row = {"game_id": game_id, "number": game.clicks, "move_id": move.id}
            connection.execute(insert(game_moves), row | action._asdict())
            if game.result:
                _finish(connection, game, [Action(*each) for each in connection.execute(_ACTIONS, this_game)])
                connection.execute(delete(game_moves).where(_IS_ITS_MOVE), this_game)
            else:
                connection.execute(_SAVE, this_game | _state(game))
        return game

    def start(self, game_id: str, player_id: str, first: Cell, now: Moment) -> None:
        with self._changing(game_id, player_id, "instant") as (connection, game):
            game.start(first, now)
            connection.execute(_SAVE, {"game": game_id} | _state(game))

    def end_as_logged(self, game_id: str, player_id: str, board: Board, log: Log, now: Moment) -> None:
        """Ends an instant game as its log says, unless another log came first."""
        with self._changing(game_id, player_id, "instant") as (connection, game):
            if not game.result:
                _finish(connection, game, game.end_as_logged(board, log, now))

    def replay(self, game_id: str, viewer_id: str | None = None) -> Replay:
        query = select(games.c.log, players.c.name, players.c.is_banned).join_from(games, players).where(_IS_THIS)
        with self._database.reading() as connection:
            game = _load_to_show(connection, game_id, viewer_id)
            log, name, is_banned = connection.execute(query, {"game": game_id}).one()
        if not game.result:
            raise RefusedError("This game is not over, so it has no replay yet.")
        with unpacking(f"game {game_id}"):
            actions = msgspec.json.decode(zlib.decompress(log), type=list[Action])
        return Replay(game.shown(), shown_name(name, is_banned), actions)

    @contextmanager
    def _changing(self, game_id: str, player_id: str, mode: Mode) -> Iterator[tuple[Connection, Game]]:
        with self._database.writing(f"game {game_id}" if could_be_saved(game_id) else None) as connection:
            _hold_player(connection, player_id)
            game = load_game(connection, game_id)
            game.check_player(player_id, mode)
            yield connection, game


def add_game(connection: Connection, game: Game) -> None:
    now = clock.now()
    row = {"id": game.id, "player_id": game.player_id, "mode": game.mode, "seed": game.seed, "created_at": now}
    row |= msgspec.structs.asdict(game.board.setup) | _state(game)
    if game.race:
        row |= game.race._asdict() | {"place": msgspec.json.encode(game.race.place).decode()}
    else:
        row["expires_at"] = now + _UNSTARTED_KEPT_SECONDS
    _hold_player(connection, game.player_id)
    connection.execute(_EXPIRE, {"now": now})
    connection.execute(insert(games), row)


def shown_name(name: str, is_banned: bool) -> str:
    return "A banned player" if is_banned else name


def is_open_to(connection: Connection, game: Game, viewer_id: str | None) -> bool:
    """Whether someone may see a board. Another's daily is secret until the viewer's try ends, or the day does."""
    if game.race is None or game.race.day is None or game.race.day < today() or viewer_id == game.player_id:
        return True
    ended = select(games.c.id).filter_by(player_id=viewer_id, day=game.race.day).where(games.c.bbbv.is_not(None))
    return viewer_id is not None and connection.execute(ended).first() is not None


def _load_to_show(connection: Connection, game_id: str, viewer_id: str | None) -> Game:
    if not is_open_to(connection, game := load_game(connection, game_id), viewer_id):
        raise NotYoursError("This is today's daily place, which is secret until you have cleared it or the day ends.")
    return game


def _hold_player(connection: Connection, player_id: str) -> None:
    """Keeps the player from being deleted until the commit. They may have been since their request arrived."""
    if connection.execute(_HOLD_PLAYER, {"player": player_id}).first() is None:
        raise UnknownPlayerError("This player has been deleted.")


def _has_played(connection: Connection, game_id: str, player_id: str, move_id: str) -> bool:
    return bool(connection.execute(_FIND_MOVE, {"game": game_id, "player": player_id, "move": move_id}).first())


def _finish(connection: Connection, game: Game, actions: list[Action]) -> None:
    connection.execute(_SAVE, {"game": game.id, "log": zlib.compress(msgspec.json.encode(actions))} | _state(game))
    if game.result and game.result.scored:
        save_record(connection, game)


def _state(game: Game) -> dict[str, object]:
    mines, (first_x, first_y) = game.board.mines, game.first or (None, None)
    started_at, started_counter, counter_id = game.started or (None, None, None)
    return {
        "cells": zlib.compress(game.board.codes.tobytes(), 1),
        "layout": None if mines is None else np.packbits(mines, bitorder="little").tobytes(),
        "started_at": started_at,
        "started_counter": started_counter,
        "counter_id": counter_id,
        "is_mistimed": game.is_mistimed,
        "first_x": first_x,
        "first_y": first_y,
        "clicks": game.clicks,
        "ms": game.ms,
        "last_move_id": game.last_move_id,
        "bbbv": game.result.bbbv if game.result else None,
        "scored": bool(game.result and game.result.scored),
        "expires_at": None,
    }


def load_game(connection: Connection, game_id: str) -> Game:
    if not could_be_saved(game_id) or (row := connection.execute(_LOAD, {"game": game_id}).first()) is None:
        raise NotFoundError("There is no game with that id.")
    first = None if row.first_x is None else Cell(row.first_x, row.first_y)
    # A game from before counters were saved has none, and so goes by its time.
    started = None if first is None else Moment(row.started_at, row.started_counter or 0, row.counter_id or "")
    progress = started, first, row.clicks, row.ms, row.last_move_id
    result = None if row.bbbv is None else Result(row.bbbv, row.scored)
    with unpacking(f"game {game_id}"):
        if len(row.seed) != SEED_BYTES:
            raise ValueError("the seed has the wrong length")
        ending = result, row.is_mistimed
        return Game(row.id, row.player_id, row.mode, row.seed, board_of(row), *progress, *ending, race_of(row))


def race_of(row: Row[Any]) -> Race | None:
    return None if row.ladder is None else Race(row.ladder, msgspec.json.decode(row.place, type=RacePlace), row.day)


def board_of(row: Row[Any]) -> Board:
    setup = Setup(row.width, row.height, row.mines, row.no_guess, row.win_by_flags)
    codes = np.frombuffer(zlib.decompress(row.cells), np.uint8).reshape(row.height, row.width)
    if row.layout is None:
        return Board(setup, codes)
    bits = np.unpackbits(np.frombuffer(row.layout, np.uint8), count=codes.size, bitorder="little")
    if np.count_nonzero(bits) != setup.mines:
        raise ValueError("the layout has the wrong number of mines")
    return Board(setup, codes, bits.reshape(codes.shape).astype(bool), survives_blasts=row.ladder is not None)


@contextmanager
def unpacking(what: str) -> Iterator[None]:
    try:
        yield
    except (zlib.error, msgspec.DecodeError, ValueError, TypeError) as error:
        raise DamagedError(f"The saved {what} is damaged: {error}.") from error
