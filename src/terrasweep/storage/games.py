"""Classic games. Nothing of one stays in memory: each change reads it, and writes it back in the same transaction."""

import time
import zlib
from typing import Any, Final

import msgspec
import numpy as np
from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from terrasweep.classic.board import Board
from terrasweep.classic.field import Mines
from terrasweep.classic.game import Game, Result
from terrasweep.errors import NotFoundError, RefusedError
from terrasweep.grid import Cell
from terrasweep.protocol.classic import Action, GameMove, Replay, Setup
from terrasweep.storage.database import Database, could_be_saved
from terrasweep.storage.records import save_record
from terrasweep.storage.schema import game_moves, games, players

_UNSTARTED_KEPT_SECONDS: Final = 7 * 24 * 3600
_EXPIRIES_A_GAME: Final = 4

_IS_THIS: Final = games.c.id == bindparam("game")
_IS_ITS_MOVE: Final = game_moves.c.game_id == bindparam("game")
_LOAD: Final = select(*(column for column in games.c if column.name != "log")).where(_IS_THIS)
_SAVE: Final = update(games).where(_IS_THIS)
_FIND_MOVE: Final = select(game_moves.c.number).where(_IS_ITS_MOVE, game_moves.c.move_id == bindparam("move"))
_ACTIONS: Final = select(*game_moves.c[*Action._fields]).where(_IS_ITS_MOVE).order_by(game_moves.c.number)
_UNTOUCHED: Final = select(games.c.id).where(games.c.expires_at < bindparam("now")).limit(_EXPIRIES_A_GAME)
_EXPIRE: Final = delete(games).where(games.c.id.in_(_UNTOUCHED.with_for_update(skip_locked=True)))


class GameStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, game: Game) -> None:
        now = time.time()
        row = {"id": game.id, "player_id": game.player_id, "mode": game.mode, "seed": game.seed, "created_at": now}
        row |= msgspec.structs.asdict(game.board.setup) | _state(game) | {"expires_at": now + _UNSTARTED_KEPT_SECONDS}
        with self._database.writing() as connection:
            connection.execute(_EXPIRE, {"now": now})
            connection.execute(insert(games), row)

    def load(self, game_id: str) -> Game:
        with self._database.reading() as connection:
            return _load(connection, game_id)

    def play(self, game_id: str, move: GameMove, now: float, mines: Mines | None) -> Game:
        with self._database.writing(f"game {game_id}") as connection:
            game, this_game = _load(connection, game_id), {"game": game_id}
            if move.id and (
                move.id == game.last_move_id or connection.execute(_FIND_MOVE, this_game | {"move": move.id}).first()
            ):
                return game
            action = game.play(move, now, mines)
            row = {"game_id": game_id, "number": game.clicks, "move_id": move.id}
            connection.execute(insert(game_moves), row | action._asdict())
            if game.result:
                _finish(connection, game, [Action(*each) for each in connection.execute(_ACTIONS, this_game)])
                connection.execute(delete(game_moves).where(_IS_ITS_MOVE), this_game)
            else:
                connection.execute(_SAVE, this_game | _state(game))
        return game

    def start(self, game_id: str, first: Cell, now: float) -> None:
        with self._database.writing(f"game {game_id}") as connection:
            game = _load(connection, game_id)
            game.start(first, now)
            connection.execute(_SAVE, {"game": game_id} | _state(game))

    def end_as_logged(self, game_id: str, board: Board, actions: list[Action]) -> Game:
        with self._database.writing(f"game {game_id}") as connection:
            game = _load(connection, game_id)
            game.end_as_logged(board, actions)
            _finish(connection, game, actions)
        return game

    def replay(self, game_id: str) -> Replay:
        query = select(games.c.log, players.c.name, players.c.is_banned).join_from(games, players).where(_IS_THIS)
        with self._database.reading() as connection:
            game = _load(connection, game_id)
            log, name, is_banned = connection.execute(query, {"game": game_id}).one()
        if log is None:
            raise RefusedError("This game is not over, so it has no replay yet.")
        actions = msgspec.json.decode(zlib.decompress(log), type=list[Action])
        return Replay(game.shown(time.time()), "A banned player" if is_banned else name, actions)


def _finish(connection: Connection, game: Game, actions: list[Action]) -> None:
    connection.execute(_SAVE, {"game": game.id, "log": zlib.compress(msgspec.json.encode(actions))} | _state(game))
    if game.result and game.result.scored:
        save_record(connection, game)


def _state(game: Game) -> dict[str, object]:
    mines, (first_x, first_y) = game.board.mines, game.first or (None, None)
    return {
        "cells": zlib.compress(game.board.codes.tobytes(), 1),
        "layout": None if mines is None else np.packbits(mines, bitorder="little").tobytes(),
        "started_at": game.started_at,
        "first_x": first_x,
        "first_y": first_y,
        "clicks": game.clicks,
        "ms": game.ms,
        "last_move_id": game.last_move_id,
        "bbbv": game.result.bbbv if game.result else None,
        "scored": bool(game.result and game.result.scored),
        "expires_at": None,
    }


def _load(connection: Connection, game_id: str) -> Game:
    if not could_be_saved(game_id) or (row := connection.execute(_LOAD, {"game": game_id}).first()) is None:
        raise NotFoundError("There is no game with that id.")
    first = None if row.first_x is None else Cell(row.first_x, row.first_y)
    progress = row.started_at, first, row.clicks, row.ms, row.last_move_id
    result = None if row.bbbv is None else Result(row.bbbv, row.scored)
    return Game(row.id, row.player_id, row.mode, row.seed, _board(row), *progress, result)


def _board(row: Row[Any]) -> Board:
    setup = Setup(row.width, row.height, row.mines, row.no_guess, row.win_by_flags)
    codes = np.frombuffer(zlib.decompress(row.cells), np.uint8).reshape(row.height, row.width)
    if row.layout is None:
        return Board(setup, codes)
    bits = np.unpackbits(np.frombuffer(row.layout, np.uint8), count=codes.size, bitorder="little")
    return Board(setup, codes, bits.reshape(codes.shape).astype(bool))
