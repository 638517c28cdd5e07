"""Finds towns, provinces and countries by name."""

import io
from bisect import bisect_left
from itertools import chain
from typing import Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from terrasweep.grid import Cell
from terrasweep.protocol.places import Place
from terrasweep.world.placefile import KINDS, SPELLED_OUT, PlaceTables, Standing
from terrasweep.world.spelling import key_of, words_of

MOST_RESULTS: Final = 20
MAIN_NAME_FACTOR: Final = 50
"""By another name, a place must be this many times as heavy to come first. So "Roma" is Rome, and "Victoria" is not
Hong Kong."""
MOST_REGION_WORDS: Final = 4
"""How many of a query's last words may name the province or country that the rest lies in."""
_KEYS_A_GUIDE: Final = 64
"""One key in so many is kept ready, as working one out is most of the cost of bisecting."""

_Flags: TypeAlias = NDArray[np.bool_]
# Sets of standings.
_ALL: Final = np.ones(len(Standing), np.bool_)
_NAMES: Final = np.array([standing != Standing.HINT for standing in Standing])
_SHOWN: Final = np.array([standing != Standing.OTHER for standing in Standing])


class _Matches(NamedTuple):
    """The stretches of the keys that equal some text, and that begin with it."""

    equal: slice
    beginning: slice


_Readings: TypeAlias = list[tuple[list[bytes], _Matches]]
"""The ways to cut a query into the words of a place, and last words that may name its province or country."""


class PlaceIndex:
    """A sorted list of keys, which a query bisects. Its work does not grow with the places, but for a pass in numpy
    over the keys that begin with it."""

    def __init__(self, tables: PlaceTables) -> None:
        self._country_ids = [None, *tables.country_ids]
        self._text, self._kinds, self._parents = tables.text, tables.kinds, tables.parents
        self._xs, self._ys, self._boxes = tables.xs, tables.ys, tables.boxes.reshape(-1, 4)
        self._key_places, self._standings = tables.key_places, tables.standings
        lines = np.cumsum(np.fromiter(chain([0], map(len, io.BytesIO(tables.text))), np.uint32), dtype=np.uint32)
        self._name_starts = lines[: len(tables.kinds)].copy()
        starts = self._name_starts[tables.key_places]
        starts += tables.skips
        starts[tables.skips == SPELLED_OUT] = lines[len(tables.kinds) : -1]
        self._key_starts = starts.data  # Its items are Python's numbers, which `bisect` reads faster.
        self._guide_keys = [self._key(start) for start in self._key_starts[::_KEYS_A_GUIDE]]
        self._scores = tables.weights.astype(np.float32)[tables.key_places]
        np.multiply(self._scores, MAIN_NAME_FACTOR, self._scores, where=tables.standings == Standing.MAIN)

    def search(self, query: str) -> list[Place]:
        """Returns exact matches, and then places that begin with the query, each with the heaviest first.

        A query may end in a province or a country, as in "Paris, Texas" or "Springfield IL".
        """
        words = words_of(" ".join(query.split(",")[:2]))  # "Paris, Texas, USA" needs no third part.
        if not words:
            return []
        whole, readings = self._matches(words), self._readings(words)
        found = self._best(whole.equal, _NAMES) + self._exactly(readings)
        # Beside New York, nobody wants the town that was once called "New York van Java".
        found += self._best(whole.beginning, _SHOWN if found else _ALL)
        for head, tail in readings:
            if not found:  # Else "New York" would also list all that begins with "new" in Yorkshire.
                place, regions = self._matches(head), self._regions(tail.beginning)
                found = self._best(place.equal, _NAMES, regions) + self._best(place.beginning, _ALL, regions)
        for head, tail in readings:
            if not found and self._regions(tail.equal).any():  # Such as "Austin Texas USA", with no commas.
                found = self._exactly(self._readings(head))
        return [self.place(number) for number in list(dict.fromkeys(found))[:MOST_RESULTS]]

    def place(self, number: int) -> Place:
        kind, parent = KINDS[self._kinds.item(number)], self._parents.item(number)
        country = number
        while country >= len(self._country_ids):
            country = self._parents.item(country)
        name, cell = self._name(number), Cell(self._xs.item(number), self._ys.item(number))
        if kind == "town":
            return Place(
                name, kind, self._country_ids[country], cell, None if parent == country else self._name(parent)
            )
        return Place(name, kind, self._country_ids[country], cell, box=tuple(self._boxes[number].tolist()))

    def _line(self, start: int) -> bytes:
        return self._text[start : self._text.index(b"\n", start)]

    def _name(self, number: int) -> str:
        return self._line(self._name_starts.item(number)).decode()

    def _key(self, start: int) -> bytes:
        return key_of(self._line(start))

    def _matches(self, words: list[bytes]) -> _Matches:
        text = b"".join(words)
        # No key has either of these bytes.
        first, end_of_equal, end = map(self._keys_before, (text, text + b"\0", text + b"\xff"))
        return _Matches(slice(first, end_of_equal), slice(first, end))

    def _keys_before(self, text: bytes) -> int:
        end = bisect_left(self._guide_keys, text) * _KEYS_A_GUIDE
        start, end = max(end - _KEYS_A_GUIDE, 0), min(end, len(self._key_starts))
        return bisect_left(self._key_starts, text, start, end, key=self._key)

    def _readings(self, words: list[bytes]) -> _Readings:
        splits = range(len(words) - 1, max(len(words) - 1 - MOST_REGION_WORDS, 0), -1)
        return [(words[:split], tail) for split in splits if _any((tail := self._matches(words[split:])).beginning)]

    def _exactly(self, readings: _Readings) -> list[int]:
        """Returns the places for which a reading gives both their name and their region's in full."""
        return [
            number
            for head, tail in readings
            if _any(tail.equal)
            for number in self._best(self._matches(head).equal, _NAMES, self._regions(tail.equal))
        ]

    def _regions(self, keys: slice) -> _Flags:
        """Says of each country and province whether it, or one that it lies in, has one of these keys as a name."""
        places, count = self._key_places[keys], len(self._boxes)
        regions = np.zeros(count, np.bool_)
        regions[places[(places < count) & (self._standings[keys] != Standing.HINT)]] = True
        for _ in range(2):  # Such as from the United Kingdom to Scotland, and on to Fife.
            regions |= regions.take(self._parents[:count])
        return regions

    def _best(self, keys: slice, standings: _Flags, within: _Flags | None = None) -> list[int]:
        """Returns the best places that have one of these keys, in one of these standings, with the best first."""
        if not _any(keys):
            return []
        places, scores = self._key_places[keys], self._scores[keys]
        if standings is not _ALL or within is not None:
            counts = standings.take(self._standings[keys])
            if within is not None:
                counts &= within.take(self._parents.take(places))
            places, scores = places.compress(counts), scores.compress(counts)
        # One place can have many of the best keys, so it may take several tries to find enough places.
        wanted = 4 * MOST_RESULTS
        while True:
            least = np.partition(scores, -wanted)[-wanted] if wanted < len(scores) else 0
            top = np.greater_equal(scores, least).nonzero()[0]
            numbers = list(dict.fromkeys(places[top][np.lexsort((places[top], -scores[top]))].tolist()))
            if len(numbers) >= MOST_RESULTS or len(top) == len(scores):
                return numbers[:MOST_RESULTS]
            wanted *= 4


def _any(keys: slice) -> bool:
    return bool(keys.start < keys.stop)
