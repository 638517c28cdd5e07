"""Reduces a name to what a search compares: its letters and digits, with no case or accents."""

import string
import unicodedata
from functools import lru_cache
from typing import Final

_PLAIN_LETTERS: Final = dict(zip("ıłøđðħəǝɛɔ", "iloddhaaeo", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"}
"""Letters that Unicode does not take apart, and what people type for them."""
_APOSTROPHES: Final = "'`‘’"  # noqa: RUF001
_LOWER: Final = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_SIGNS: Final = bytes(code for code in range(128) if not chr(code).isalnum())


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    """What a character counts as: letters, a space between words, or nothing."""
    plain = ""
    for part in unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold()):
        category = unicodedata.category(part)
        if not (unicodedata.combining(part) or category in ("Lm", "Cf") or part in _APOSTROPHES):
            plain += _PLAIN_LETTERS.get(part, part) if category[0] in "LMN" else " "
    return plain


def words_of(text: str) -> list[bytes]:
    """ "Saint-Étienne" has the words `saint` and `etienne`, in UTF-8."""
    return "".join(map(_plain, text)).encode().split()


def key_of(name: bytes) -> bytes:
    """Joins the words of a name in UTF-8, so that "Newyork" is "New York"."""
    return name.translate(_LOWER, _SIGNS) if name.isascii() else b"".join(words_of(name.decode()))
