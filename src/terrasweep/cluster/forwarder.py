"""Gets a world's moves to its owner, whoever that is by the time they arrive."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Final

import msgspec
from msgspec.structs import astuple, replace

from terrasweep.cluster import metrics
from terrasweep.cluster.links import Links
from terrasweep.cluster.messages import Refusal, Result, Results, SentMove, SentMoves, encode
from terrasweep.cluster.ownership import Ownership
from terrasweep.cluster.replica import Replica
from terrasweep.errors import NotFoundError, NotWriterError, RefusedError, StorageError, UnavailableError
from terrasweep.protocol.play import Answer, Move
from terrasweep.protocol.players import Player
from terrasweep.runtime.budget import Budget
from terrasweep.runtime.order import NotPlayedError
from terrasweep.runtime.writer import Submission, Writer
from terrasweep.storage.leases import LEASE_SECONDS

_log = logging.getLogger("terrasweep")

_MOVES_A_REQUEST: Final = 100
_GATHERING_SECONDS: Final = 0.005
"""While a request is out, later moves wait this long for company, as each request costs the owner time."""
_PATIENCE_SECONDS: Final = 2 * LEASE_SECONDS
"""Long enough for a dead owner's lease to lapse, so that its players see only a pause."""

_RESULTS: Final = msgspec.msgpack.Decoder(Results)


class Forwarder:
    def __init__(self, links: Links, replica: Replica, ownership: Ownership, writer: Writer) -> None:
        self._links = links
        self._replica = replica
        self._ownership = ownership
        self._writer = writer
        self._waiting: list[Submission] = []
        self._is_sending = False
        self._deliveries = 0

    @property
    def is_busy(self) -> bool:
        return self._is_sending or self._deliveries > 0

    def submit(self, submission: Submission) -> None:
        if self._ownership.is_ours:
            self._play_here(submission)
            return
        if submission.move.id is None:  # So that however often it is sent, it is played once.
            submission = replace(submission, move=replace(submission.move, id=secrets.token_hex(8)))
        self._waiting.append(submission)
        if not self._is_sending:
            self._is_sending = True
            self._links.spawn(self._send_waiting())

    def take(self, sent: list[SentMove], budget_of: Callable[[str], Budget], respond: Callable[[bytes], None]) -> None:
        """Plays another node's moves, which it has already checked, and responds with their results."""
        results: dict[int, Result] = {}

        def note(index: int, outcome: Answer | Exception) -> None:
            results[index] = _result_of(outcome)
            if len(results) == len(sent):
                respond(encode(Results(self._replica.ledger.serial, [results[i] for i in range(len(sent))])))

        for index, (player_id, name, op, x, y, move_id, address, is_only_repeat, first, goal) in enumerate(sent):
            player, move = Player(player_id, name), Move(op, x, y, move_id, first, goal)
            self._writer.submit(Submission(player, move, partial(note, index), budget_of(address), is_only_repeat))

    def _play_here(self, submission: Submission) -> None:
        def reply(outcome: Answer | Exception) -> None:
            if isinstance(outcome, NotWriterError):
                self.submit(submission)
            else:
                submission.reply(outcome)

        self._writer.submit(replace(submission, reply=reply))

    async def _send_waiting(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:_MOVES_A_REQUEST], self._waiting[_MOVES_A_REQUEST:]
            self._deliveries += 1
            delivery = self._links.spawn(self._deliver(batch))
            if len(self._waiting) < _MOVES_A_REQUEST:
                await asyncio.wait([delivery], timeout=_GATHERING_SECONDS)
        self._is_sending = False

    async def _deliver(self, unplayed: list[Submission]) -> None:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                while unplayed and not self._ownership.is_ours:
                    self._links.check()
                    if owner := self._ownership.other_owner:
                        await self._send(owner, unplayed)
                    else:
                        await self._ownership.find_owner()
        except Exception as error:
            silence = UnavailableError("The server that holds this world does not answer.")
            for submission in unplayed:
                submission.reply(silence if isinstance(error, TimeoutError) else error)
        else:
            for submission in unplayed:
                self._play_here(submission)
        finally:
            self._deliveries -= 1

    async def _send(self, owner: str, unplayed: list[Submission]) -> None:
        """Sends moves to their owner, and leaves in `unplayed` those that must be sent again."""
        sent = [
            SentMove(
                player.id,
                player.name,
                move.op,
                move.x,
                move.y,
                move.id or "",
                payer.address,
                is_only_repeat,
                move.first,
                move.goal,
            )
            for player, move, _, payer, is_only_repeat in map(astuple, unplayed)
        ]
        metrics.FORWARDED_MOVES.inc(len(sent))
        if response := await self._links.bus.ask(owner, encode(SentMoves(self._replica.ledger.planet.id, sent))):
            results = _RESULTS.decode(response)
            with suppress(StorageError):  # They are committed, whether or not this node can show it yet.
                await self._replica.reach(results.serial)
            settled = list(zip(unplayed, results.moves, strict=True))
            unplayed[:] = [submission for submission, result in settled if result is None]
            for submission, result in settled:
                if result is not None:
                    submission.reply(_outcome_of(result))
        if unplayed and self._ownership.other_owner == owner:
            self._ownership.other_owner = None


def _result_of(outcome: Answer | Exception) -> Result:
    match outcome:
        case Answer():
            return outcome
        case NotWriterError() | NotFoundError():  # The sender finds out when it tries to take the world.
            return None
        case NotPlayedError():
            return False
        case RefusedError():
            return Refusal(True, str(outcome), outcome.seconds)
        case StorageError():
            return Refusal(False, str(outcome), None)
    _log.error("A move met a fault.", exc_info=outcome)
    return Refusal(False, "The server that holds this world met a fault of its own, and has logged it.", None)


def _outcome_of(result: Answer | Refusal | bool) -> Answer | Exception:
    if isinstance(result, bool):
        return NotPlayedError()
    if isinstance(result, Answer):
        return result
    is_by_the_rules, sentence, seconds = result
    return RefusedError(sentence, seconds) if is_by_the_rules else UnavailableError(sentence)
