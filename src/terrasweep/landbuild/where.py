"""`--where`: picks features by their fields."""

import difflib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from terrasweep.errors import BadInputError, SourceError
from terrasweep.landbuild.wording import listed

Where: TypeAlias = Mapping[str, Sequence[str]]
"""The wanted values, by field. A feature must have one of the values of each field."""


class NoMatchError(SourceError):
    """`--where` picks nothing from a file."""


def parse_where(conditions: Iterable[str]) -> Where:
    where: dict[str, list[str]] = {}
    for condition in conditions:
        field, equals, value = condition.partition("=")
        if not (equals and field.strip()):
            raise BadInputError(f"Give --where as FIELD=VALUE, not {condition!r}.")
        where.setdefault(field.strip(), []).append(_tidy(value))
    return where


class FeaturePicker:
    def __init__(self, where: Where, fields: Sequence[str]) -> None:
        self._wanted: dict[str, list[str]] = {}
        for field, values in where.items():
            self._wanted.setdefault(_spelling(field, fields), []).extend(values)
        self._seen: dict[str, set[str]] = {field: set() for field in self._wanted}
        self._met: set[tuple[str, str]] = set()

    def picks(self, properties: Mapping[str, Any]) -> bool:
        is_picked = True
        for field, values in self._wanted.items():
            value = properties.get(field)
            self._seen[field].add(text := "" if value is None else _tidy(str(value)))
            met = {(field, wanted) for wanted in values if wanted == text or _is_same_number(value, wanted)}
            self._met |= met
            is_picked &= bool(met)
        return is_picked

    def misses(self) -> list[str]:
        """Returns a clause for each wanted value that no feature had."""
        return [
            f"no feature matches --where {field}={value}, and the nearest values are "
            + listed(difflib.get_close_matches(value, self._seen[field], 5, cutoff=0))
            for field, values in self._wanted.items()
            for value in values
            if (field, value) not in self._met
        ]


def _spelling(field: str, fields: Sequence[str]) -> str:
    found = [field] if field in fields else [name for name in fields if name.casefold() == field.casefold()]
    if not found:
        raise SourceError(
            f"it has no field {field} for --where, " + (f"only {listed(fields)}" if fields else "nor any")
        )
    return found[0]


def _tidy(text: str) -> str:
    with suppress(UnicodeError):  # UTF-8 in a shapefile that has no .cpg to say so arrives as Latin-1.
        text = text.encode("latin-1").decode()
    return unicodedata.normalize("NFC", text).strip("\0 ")


def _is_same_number(value: object, wanted: str) -> bool:
    if isinstance(value, bool):
        return wanted.lower() in (str(value).lower(), str(int(value)))
    try:
        return isinstance(value, int | float) and value == float(wanted)
    except ValueError:
        return False
