"""`--where`: picks features by their fields."""

import difflib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

from terrasweep.errors import BadInputError, SourceError
from terrasweep.landbuild.shapes import Feature, Table
from terrasweep.landbuild.wording import listed

Where: TypeAlias = Mapping[str, Sequence[str]]
"""The wanted values, by field. A feature must have one of the values of each field."""


class NoMatchError(SourceError):
    """`--where` picks nothing from a file."""


def parse_where(conditions: Iterable[str], earlier: Where | None = None) -> Where:
    where = {field: list(values) for field, values in (earlier or {}).items()}
    for condition in conditions:
        field, equals, value = condition.partition("=")
        if not (equals and field.strip()):
            raise BadInputError(f"Give --where as FIELD=VALUE, not {condition!r}.")
        where.setdefault(field.strip(), []).append(_tidy(value))
    return where


class FeaturePicker:
    """Picks from the layers of one file, and keeps what it takes to explain a value that matched nothing."""

    def __init__(self, where: Where) -> None:
        self.seen = self.picked = 0
        self._where = where
        self._values: dict[str, set[str]] = {field: set() for field in where}
        self._met: set[tuple[str, str]] = set()
        self._encoding_advice = ""

    def pick(self, features: Iterable[Feature], table: Table) -> Iterator[Feature]:
        self._encoding_advice = table.encoding_advice
        spellings: dict[str, list[str]] = {}
        for field in self._where:
            spellings.setdefault(self._spelling(field, table.fields), []).append(field)
        for feature in features:
            self.seen += 1
            matches = {name: self._matches(feature.properties.get(name), each) for name, each in spellings.items()}
            if all(matches.values()):
                self.picked += 1
                yield feature

    def misses(self) -> list[str]:
        """Returns a clause for each wanted value that no feature had."""
        missed = ((field, value) for field, values in self._where.items() for value in values)
        return [self._miss(*each) for each in missed if each not in self._met]

    def _matches(self, value: object, fields: Sequence[str]) -> bool:
        """Whether a value is wanted under any spelling of its field. A list is if any of its items is."""
        met = set()
        for item in value or [None] if isinstance(value, list) else [value]:
            text = "" if item is None else _tidy(str(item))
            for field in fields:
                self._values[field].add(text)
                met |= {(field, each) for each in self._where[field] if each == text or _is_same_number(item, each)}
        self._met |= met
        return bool(met)

    def _miss(self, field: str, value: str) -> str:
        advice = self._advice_for(value)
        # Where the encoding is in doubt, values that are nothing like the wanted one may well be garbled.
        nearest = difflib.get_close_matches(value, self._values[field] - {""}, 5, cutoff=0.8 if advice else 0)
        hint = f", and the nearest values are {listed(nearest)}" if nearest else ""
        return f"no feature matches --where {field}={value}{hint}{advice}"

    def _spelling(self, field: str, fields: Sequence[str]) -> str:
        found = [field] if field in fields else [name for name in fields if name.casefold() == field.casefold()]
        if not found:
            others = f"only {listed(fields)}" if fields else "nor any"
            raise SourceError(f"it has no field {field} for --where, {others}{self._advice_for(field)}")
        return found[0]

    def _advice_for(self, text: str) -> str:
        return f": {self._encoding_advice}" if self._encoding_advice and not text.isascii() else ""


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip("\0 ")


def _is_same_number(value: object, wanted: str) -> bool:
    if isinstance(value, bool):
        return wanted.lower() in (str(value).lower(), str(int(value)))
    try:
        return isinstance(value, int | float) and value == float(wanted)
    except ValueError:
        return False
