"""Writes in the page's pixel font, which has only Western European letters."""

from functools import cache
from pathlib import Path
from typing import Final

from PIL import ImageFont

from terrasweep.world.spelling import words_of

WEB: Final = Path(__file__).parents[1] / "web"
DOT: Final = 8
"""A letter is this many dots square, so it is crisp only at sizes that are multiples."""
_SIGNS: Final = "–—‘’“”…"  # noqa: RUF001


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(WEB / "fonts" / "press-start-2p.woff2", size, layout_engine=ImageFont.Layout.BASIC)


def writable(text: str) -> str:
    """Takes off the accents that the font lacks, as in "Lódz". Text in another script comes back empty."""
    plain = "".join(map(_writable, text))
    return plain if all(map(_is_in_font, plain)) else ""


def fitted(text: str, room: int, sizes: tuple[int, ...]) -> tuple[str, int]:
    """Returns the text with the first size at which it fits so many pixels, or cut short with the last."""
    text = writable(text)
    size = next((size for size in sizes if len(text) * size <= room), sizes[-1])
    return text if len(text) * size <= room else f"{text[: room // size - 1]}…", size


def _is_in_font(letter: str) -> bool:
    return (letter <= "ÿ" and letter.isprintable()) or letter in _SIGNS


def _writable(letter: str) -> str:
    if _is_in_font(letter):
        return letter
    plain = b"".join(words_of(letter)).decode()
    return plain.title() if letter.isupper() else plain
