"""Players' names."""

import re
import secrets
import unicodedata
from typing import Final

from terrasweep.errors import BadInputError

_LONGEST: Final = 24
# Controls, invisible formatting such as direction marks, surrogates, and line and paragraph breaks.
_INVISIBLE_CATEGORIES: Final = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
_OTHER_INVISIBLES: Final = re.compile("[\u034f\u17b4\u17b5\u2065\ufff0-\ufff8\U000e0000-\U000e0fff]")
_SELECTORS: Final = re.compile("[\u180b-\u180d\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# Hangul fillers, the empty Braille pattern and the null notehead count as letters or symbols, and show nothing.
_BLANKS_TO_SPACES: Final = dict.fromkeys((0x115F, 0x1160, 0x2800, 0x3164, 0xFFA0, 0x1D159), " ")
_VIRAMA_CLASS: Final = 9
_TAGGED_FLAGS: Final = re.compile(
    "|".join("🏴" + "".join(chr(0xE0000 + tag) for tag in b"gb%s\x7f" % land) for land in (b"eng", b"sct", b"wls"))
)
"""England's, Scotland's and Wales's are spelt in invisible tags, which could otherwise hide any text."""
_SHAPING: Final = re.compile(
    r"""
      (?<=e) S?J (?=e)    # Emoji that make one picture.
    | (?<=[aeo]) S        # A variant of a character.
    | am* [JN] (?=a)      # Letters kept together or apart, as in Persian.
    | (?<=v) [JN]         # The same for the consonants of Indic scripts.
    | (?<=o) J (?=v)
    """,
    re.VERBOSE,
)
"""Where an invisible character changes how its neighbours look, in the letters of `_kind`."""


def choose_name(wanted: str | None) -> str:
    if wanted is None:
        return f"Digger {secrets.randbelow(9000) + 1000}"
    name = unicodedata.normalize("NFC", wanted).translate(_BLANKS_TO_SPACES)
    kinds = "".join(map(_kind, _TAGGED_FLAGS.sub("🏴", name)))
    if any(map(str.isupper, _SHAPING.sub("", kinds))):
        raise BadInputError("A name must not have control characters, direction marks or stray invisible characters.")
    name = " ".join(name.split())
    if not 1 <= len(name) <= _LONGEST or all(unicodedata.category(character)[0] in "MZ" for character in name):
        raise BadInputError(f"A name must have 1 to {_LONGEST} characters.")
    return name


def _kind(character: str) -> str:
    """A letter for the character's kind, which is a capital if it is invisible."""
    category = unicodedata.category(character)
    kinds = {
        "J": character == "\N{ZERO WIDTH JOINER}",
        "N": character == "\N{ZERO WIDTH NON-JOINER}",
        "S": _SELECTORS.match(character),
        "X": category in _INVISIBLE_CATEGORIES or _OTHER_INVISIBLES.match(character),
        " ": character.isspace(),
        "v": unicodedata.combining(character) == _VIRAMA_CLASS,
        "m": category[0] == "M",
        "a": unicodedata.name(character, "").startswith(("ARABIC", "EXTENDED ARABIC", "SYRIAC", "MONGOLIAN")),
        "e": category in ("So", "Sk", "Sm", "Cn") and not character.isascii(),  # New emoji are unassigned to Python.
    }
    return next((kind for kind, fits in kinds.items() if fits), "o")
