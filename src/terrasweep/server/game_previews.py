"""The previews of links to Classic and its replays."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Final

import numpy as np
from starlette.requests import Request

from terrasweep.classic.rules import RULES, check_setup
from terrasweep.errors import BadInputError, NotYoursError
from terrasweep.previews import sketches
from terrasweep.previews.framing import Caption
from terrasweep.protocol.classic import Setup
from terrasweep.server.previews import Preview, counted, draw_board, joined
from terrasweep.server.race_previews import of_result
from terrasweep.server.services import charge_read, services_of

_SUMMARY: Final = re.compile(r"([0-9]{1,3})x([0-9]{1,3})x([0-9]{1,4})-(won|lost)-([0-9]{1,10})")


async def find_classic(request: Request, query: Mapping[str, str]) -> Preview:
    if game_id := query.get("replay"):
        return await _of_replay(request, game_id)
    if summary := query.get("game"):
        return _of_summary(summary)
    caption = Caption("Classic", "No-guess boards, records and replays")
    description = "Classic Minesweeper, with no-guess boards, checked records and replays."
    return Preview("Classic Minesweeper · Terrasweep", description, {}, partial(draw_board, caption, sketches.CLASSIC))


async def _of_replay(request: Request, game_id: str) -> Preview:
    charge_read(request, 1)
    try:
        replay = await services_of(request).games.replay(game_id)
    except NotYoursError:  # Today's daily place.
        replay = None
    if replay is None or replay.game.race:
        return await of_result(request, game_id, {"replay": game_id})
    game = replay.game
    size, time, is_won = _name_of(game.width, game.height, game.mines), _time(game.seconds or 0), game.status == "won"
    caption = Caption(_headline(is_won, time), joined(size, game.mode, "no-guess" * game.no_guess, f"3BV {game.bbbv}"))
    title = f"{replay.name} {f'won {size} in' if is_won else f'hit a mine on {size} after'} {time}"
    description = f"Watch the replay. {caption.detail} · {counted(game.clicks or 0, 'click')}."
    return Preview(
        title, description, {"replay": game_id}, partial(draw_board, caption, np.array(game.cells, np.uint8))
    )


def _of_summary(summary: str) -> Preview:
    """Of a replay that is in the link's fragment. All that is known of it is what the link claims."""
    if not (match := _SUMMARY.fullmatch(summary)):
        raise BadInputError("The query must give game as a board, an end and its ms, such as 9x9x10-won-12340.")
    width, height, mines, ms = map(int, match.group(1, 2, 3, 5))
    check_setup(Setup(width, height, mines))
    size = _name_of(width, height, mines)
    caption = Caption(_headline(match[4] == "won", _time(ms / 1000)), f"{size} · unscored replay")
    description = "Watch the replay. It comes from its link alone, and no server has checked it."
    draw = partial(draw_board, caption, sketches.PLAY)
    return Preview(f"{size}: {caption.headline}", description, {"game": summary}, draw, needs_fragment=True)


def _name_of(width: int, height: int, mines: int) -> str:
    presets = (each.name for each in RULES.presets if (each.width, each.height, each.mines) == (width, height, mines))
    return next(presets, f"{width}×{height}/{mines}")


def _headline(is_won: bool, time: str) -> str:
    return f"Won in {time}" if is_won else f"Boom after {time}"


def _time(seconds: float) -> str:
    return f"{seconds:.2f} s"
