"""Sends viewers what happens in the chunks that they watch: patches, and the marks of other players."""

from collections.abc import Iterable, Iterator
from typing import Final

from terrasweep.grid import ChunkKey, chunk_at
from terrasweep.protocol.codec import Patch
from terrasweep.protocol.live import Crowd, Mark, as_text
from terrasweep.runtime.patches import MergedPatch
from terrasweep.runtime.rounds import Rounds
from terrasweep.runtime.slow_mail import SlowMail
from terrasweep.runtime.viewer import Viewer

_MOST_WATCHERS_TOLD_AT_ONCE: Final = 8
_POSTS_A_SECOND: Final = 1500
_REST_SECONDS: Final = 0.05
_MOST_MARKS_A_CHUNK: Final = 24


class Nearby:
    def __init__(self, mail: SlowMail) -> None:
        self._mail = mail
        self.watchers: dict[ChunkKey, set[Viewer]] = {}
        self._waiting: dict[ChunkKey, MergedPatch] = {}
        self._in_round: dict[ChunkKey, bytes] = {}
        self._marks: dict[ChunkKey, dict[str, Mark]] = {}
        self.rounds = Rounds(self._round, _POSTS_A_SECOND, _REST_SECONDS)

    def watch(self, viewer: Viewer, chunks: frozenset[ChunkKey]) -> None:
        for chunk in viewer.chunks - chunks:
            self.watchers[chunk].remove(viewer)
            if not self.watchers[chunk]:
                del self.watchers[chunk]
        for chunk in chunks - viewer.chunks:
            self.watchers.setdefault(chunk, set()).add(viewer)
        viewer.chunks = chunks

    def send_patches(self, patches: Iterable[Patch]) -> None:
        """Sends each patch to its chunk's watchers. Those of a crowded chunk merge, and wait for the next round."""
        for patch in patches:
            watchers = self.watchers.get(patch.chunk, ())
            merged = self._waiting.get(patch.chunk)
            # A chunk that nobody watched for a while has had no patches, and a merged one must not hide that.
            if merged and merged.version == patch.previous:
                merged.add(patch)
            elif len(watchers) > _MOST_WATCHERS_TOLD_AT_ONCE or merged or patch.chunk in self._in_round:
                self._waiting[patch.chunk] = MergedPatch(patch)
                self.rounds.ask()
            else:
                message = patch.encode()
                for viewer in watchers:
                    self._mail.post(viewer, message)

    def catch_up(self, movers: Iterable[tuple[Viewer, Mark]]) -> None:
        """Sends a crowded chunk's waiting patches at once to those who have just moved in it."""
        messages: dict[ChunkKey, bytes] = {}
        for viewer, mark in movers if self._waiting else ():
            if (chunk := chunk_at(mark.x, mark.y)) in self._waiting and chunk in viewer.chunks:
                if chunk not in messages:
                    messages[chunk] = self._in_round.get(chunk, b"") + self._waiting[chunk].encode()
                viewer.post(messages[chunk])

    def mark(self, mark: Mark, chunk: ChunkKey) -> None:
        """Shows a mark in the next round to those who watch `chunk`, unless that is only its own player."""
        for viewer in self.watchers.get(chunk, ()):
            if viewer.player_id != mark.player_id:
                break
        else:
            return
        marks = self._marks.setdefault(chunk, {})
        earlier = marks.get(mark.player_id)
        if earlier is None and len(marks) == _MOST_MARKS_A_CHUNK:
            return
        if earlier is None or (earlier.what != "exploded" and (mark.what != "cursor" or earlier.what == "cursor")):
            marks[mark.player_id] = mark
            self.rounds.ask()

    def _round(self) -> Iterator[None]:
        patches = self._in_round = {chunk: merged.encode() for chunk, merged in self._waiting.items()}
        marks, self._marks, self._waiting = self._marks, {}, {}
        # Those who look at the same place share their messages.
        messages: dict[frozenset[ChunkKey], list[str | bytes]] = {}
        for viewer in {viewer for chunk in patches.keys() | marks for viewer in self.watchers.get(chunk, ())}:
            if viewer.chunks not in messages:
                cells = b"".join(patches.get(chunk, b"") for chunk in viewer.chunks)
                others = [mark for chunk in viewer.chunks if chunk in marks for mark in marks[chunk].values()]
                messages[viewer.chunks] = [each for each in (cells, as_text(Crowd(others)) if others else "") if each]
            for message in messages[viewer.chunks]:
                self._mail.post(viewer, message)
                yield
        self._in_round = {}
