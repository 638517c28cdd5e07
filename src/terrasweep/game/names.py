"""Players' names."""

import secrets
import unicodedata
from typing import Final

from terrasweep.errors import BadInputError

_LONGEST: Final = 24
# Controls, invisible formatting such as direction marks, surrogates, and line and paragraph breaks.
_REFUSED_CATEGORIES: Final = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
# Hangul fillers and the empty Braille pattern count as letters or symbols, and show nothing.
_BLANKS_TO_SPACES: Final = dict.fromkeys((0x115F, 0x1160, 0x2800, 0x3164, 0xFFA0), " ")


def choose_name(wanted: str | None) -> str:
    if wanted is None:
        return f"Digger {secrets.randbelow(9000) + 1000}"
    name = unicodedata.normalize("NFC", wanted)
    if any(unicodedata.category(character) in _REFUSED_CATEGORIES for character in name):
        raise BadInputError("A name must not have control characters or direction marks.")
    name = " ".join(name.translate(_BLANKS_TO_SPACES).split())
    if not 1 <= len(name) <= _LONGEST or all(unicodedata.category(character)[0] in "MZ" for character in name):
        raise BadInputError(f"A name must have 1 to {_LONGEST} characters.")
    return name
