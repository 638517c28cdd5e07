"""How much room a name takes. The page's fonts are the system's, so these are the widths of a common sans-serif."""

import math
import unicodedata
from functools import cache
from typing import Final

_WIDTHS: Final = {"ijl'\u2018\u2019.,": 0.25, " ftI/": 0.3, "r-()": 0.35, "w": 0.75, "mM": 0.85, "W": 0.95}
_TRACKING: Final = {
    "ocean": 0.3,
    "sea": 0.08,
    "country": 0.14,
    "island": 0.14,
    "province": 0.12,
    "landform": 0.14,
    "river": 0.06,
}
"""The space between letters, in ems."""
_BOLD: Final = {"country": 1.05, "island": 1.05, "city": 1.07}
_LONGEST_LINE: Final = 13


@cache
def _ems(letter: str) -> float:
    plain = unicodedata.normalize("NFD", letter)[0]
    usual = 0 if unicodedata.combining(plain) else 0.7 if plain.isupper() else 0.55
    return next((width for letters, width in _WIDTHS.items() if plain in letters), usual)


def length_of(text: str, kind: str, size: int) -> int:
    """Returns the pixels that the longest line takes."""
    bold, tracking = _BOLD.get(kind, 1), _TRACKING.get(kind, 0)
    return math.ceil(size * max(sum(map(_ems, line)) * bold + tracking * (len(line) - 1) for line in text.split("\n")))


def in_lines(text: str) -> str:
    """Breaks a long name in two, at the space or after the hyphen that is nearest its middle."""
    breaks = [at + 1 for at, letter in enumerate(text) if letter in " -"]
    if len(text) <= _LONGEST_LINE or not breaks:
        return text
    at = min(breaks, key=lambda at: abs(at - 0.5 - len(text) / 2))
    return f"{text[:at].rstrip()}\n{text[at:].lstrip()}"
