"""Players' names."""

import secrets
import unicodedata
from typing import Final

from terrasweep.errors import BadInputError

_LONGEST: Final = 24
# Controls, invisible formatting such as direction marks, surrogates, and line and paragraph breaks.
_REFUSED_CATEGORIES: Final = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})


def choose_name(wanted: str | None) -> str:
    if wanted is None:
        return f"Digger {secrets.randbelow(9000) + 1000}"
    name = unicodedata.normalize("NFC", wanted).strip(" ")
    if not 1 <= len(name) <= _LONGEST or name.isspace():
        raise BadInputError(f"A name must have 1 to {_LONGEST} characters.")
    if any(unicodedata.category(character) in _REFUSED_CATEGORIES for character in name):
        raise BadInputError("A name must not have control characters or direction marks.")
    return name
