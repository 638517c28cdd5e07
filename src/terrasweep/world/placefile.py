"""The tables that a search reads, how they are made from a list of places, and how `places.zip` holds them."""

import lzma
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from typing import Any, Final, NamedTuple, Self, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from terrasweep.errors import MaskError
from terrasweep.grid import Cell
from terrasweep.protocol.places import PlaceKind
from terrasweep.world.atlas import Atlas
from terrasweep.world.spelling import key_of

Numbers: TypeAlias = NDArray[np.unsignedinteger[Any]]

KINDS: Final[tuple[PlaceKind, ...]] = get_args(PlaceKind)
HOMES: Final = "homes.json.xz"
"""The entry that lists, by time zone, the towns to suggest."""
ANY_ZONE: Final = "*"
"""Stands there for every other zone, on a map of a part of the world."""
SPELLED_OUT: Final = 255
"""The `skips` of a key that is no part of its place's name, and so has a line of its own."""

_LATER_WORD: Final = re.compile(r"(?<=[ /(-])\w{3}")
_XZ: Final = [{"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": 1 << 21, "pb": 0}]


class Standing(IntEnum):
    """How well a key stands for its place."""

    MAIN = 0
    OTHER = 1
    HINT = 2
    """A name from a later word on, or an airport's code. It finds the place, but is never an exact match."""


class NamedPlace(NamedTuple):
    name: str
    kind: PlaceKind
    parent: int
    """The number of the province or country that it lies in, or 0."""
    weight: int
    """Of two places that match equally well, the heavier comes first. A town's is its population."""
    cell: Cell
    box: tuple[int, int, int, int] | None = None
    main_names: Sequence[str] = ()
    """Those that count as much as its name."""
    other_names: Sequence[str] = ()
    hints: Sequence[str] = ()


_NOWHERE: Final = NamedPlace("", "country", 0, 0, Cell(0, 0), (0, 0, 0, 0))


class PlaceTables(NamedTuple):
    """Columns with an item for each place, and columns with one for each key, in the order of the keys.

    Places are numbered from 1: first the countries, as the atlas numbers them, then provinces, then towns.
    Most keys are not stored, as they follow from the names.
    """

    country_ids: list[str]
    text: bytes
    """A line with each place's name, and then one for each key that is spelled out."""
    kinds: Numbers
    parents: Numbers
    weights: Numbers
    xs: Numbers
    ys: Numbers
    boxes: Numbers
    """Four numbers for each country and province."""
    key_places: Numbers
    standings: Numbers
    skips: Numbers
    """How many bytes of its place's name come before each key."""

    @classmethod
    def of_countries(cls, atlas: Atlas) -> Self:
        """For a map that has no list of places."""
        places = [
            NamedPlace(each.name, "country", 0, each.land_cells, each.heart, each.box, other_names=[each.id])
            for each in atlas.countries.values()
        ]
        return cls.of(places, atlas)

    @classmethod
    def of(cls, places: Sequence[NamedPlace], atlas: Atlas) -> Self:
        def column(numbers: Iterable[int]) -> Numbers:
            wide = np.fromiter(numbers, np.uint32)
            return wide.astype(np.min_scalar_type(wide.max(initial=0)))

        places = [_NOWHERE, *places]
        keys = sorted((key, number, *rest) for number, place in enumerate(places) for key, rest in _keys(place).items())
        spellings = [key for key, _, _, skip in keys if skip == SPELLED_OUT]
        return cls(
            country_ids=[country.id for country in atlas.countries.values()],
            text=b"\n".join([*(place.name.encode() for place in places), *spellings, b""]),
            kinds=column(KINDS.index(place.kind) for place in places),
            parents=column(place.parent for place in places),
            weights=column(place.weight for place in places),
            xs=column(place.cell.x for place in places),
            ys=column(place.cell.y for place in places),
            boxes=column(number for place in places for number in place.box or ()),
            key_places=column(number for _, number, _, _ in keys),
            standings=column(standing for _, _, standing, _ in keys),
            skips=column(skip for _, _, _, skip in keys),
        )

    def places(self, numbers: Iterable[int]) -> dict[int, NamedPlace]:
        """Returns some places as `of` takes them, but with keys for their further names, and with no boxes."""
        lines, is_spelled = self.text.decode().split("\n"), self.skips == SPELLED_OUT
        names: dict[int, list[list[str]]] = {number: [[] for _ in Standing] for number in numbers}
        owners, standings = self.key_places[is_spelled].tolist(), self.standings[is_spelled].tolist()
        for key, number, standing in zip(lines[len(self.kinds) : -1], owners, standings, strict=True):
            if number in names:
                names[number][standing].append(key)
        return {
            number: NamedPlace(
                lines[number],
                KINDS[self.kinds.item(number)],
                self.parents.item(number),
                self.weights.item(number),
                Cell(self.xs.item(number), self.ys.item(number)),
                None,
                *own,
            )
            for number, own in names.items()
        }

    def encode(self) -> dict[str, bytes]:
        """Returns a pack's entries."""
        columns = {f"{name}.xz": _encode_column(getattr(self, name)) for name in self._fields[2:]}
        texts = {"countries.xz": " ".join(self.country_ids).encode(), "text.xz": self.text}
        return {name: pack_xz(content) for name, content in (columns | texts).items()}

    @classmethod
    def decode(cls, read: Callable[[str], bytes]) -> Self:
        country_ids, text = unpack_xz(read, "countries.xz").decode().split(), unpack_xz(read, "text.xz")
        return cls(country_ids, text, *(_decode_column(unpack_xz(read, f"{name}.xz")) for name in cls._fields[2:]))


def _encode_column(numbers: Numbers) -> bytes:
    """The size of a number, then the lowest byte of each, then the next of each, and so on. That packs best."""
    size = numbers.itemsize
    return bytes([size]) + numbers.astype(f"<u{size}").view(np.uint8).reshape(-1, size).T.tobytes()


def _decode_column(content: bytes) -> Numbers:
    size = content[0]
    return np.frombuffer(content, np.uint8, offset=1).reshape(size, -1).T.copy().view(f"<u{size}").reshape(-1)


def pack_xz(content: bytes) -> bytes:
    return lzma.compress(content, filters=_XZ)


def unpack_xz(read: Callable[[str], bytes], entry: str) -> bytes:
    try:
        return lzma.decompress(read(entry))
    except (KeyError, lzma.LZMAError) as error:
        raise MaskError(f"The map's places.zip is damaged: its {entry} is missing or cannot be unpacked.") from error


def _keys(place: NamedPlace) -> dict[bytes, tuple[Standing, int]]:
    """Each key of a place, with its best standing and its skip."""
    keys: dict[bytes, tuple[Standing, int]] = {}
    for name, standing, skip in _names(place):
        key = key_of(name.encode())
        keys[key] = min(keys.get(key, (standing, skip)), (standing, skip))
    keys.pop(b"", None)
    return keys


def _names(place: NamedPlace) -> Iterator[tuple[str, Standing, int]]:
    yield place.name, Standing.MAIN, 0
    for word in _LATER_WORD.finditer(place.name):
        yield place.name[word.start() :], Standing.HINT, min(len(place.name[: word.start()].encode()), SPELLED_OUT)
    for standing, names in zip(Standing, (place.main_names, place.other_names, place.hints), strict=True):
        for name in names:
            yield name, standing, SPELLED_OUT
