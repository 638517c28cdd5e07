# ruff: noqa: RUF001
import pytest

from terrasweep.errors import BadInputError
from terrasweep.game.names import choose_name


@pytest.mark.parametrize(
    ("wanted", "name"), [("  Ada L ", "Ada L"), ("Zoe\u0308", "Zoë"), ("地雷", "地雷"), ("e\u0301" * 24, "é" * 24)]
)
def test_a_name_is_trimmed_and_composed(wanted, name):
    assert choose_name(wanted) == name


@pytest.mark.parametrize("wanted", ["", "  ", "\u3000", "a" * 25, "a\0", "a\n", "a\u202eb", "a\u2028b", "\ud800"])
def test_a_blank_long_or_misleading_name_is_refused(wanted):
    with pytest.raises(BadInputError, match="A name must"):
        choose_name(wanted)


def tagged(text):
    return "🏴" + "".join(chr(0xE0000 + ord(letter)) for letter in f"{text}\x7f")


SHAPED = {
    "joined emoji": "Sam 👩\u200d💻",
    "a skin tone": "👩🏽\u200d🚀",
    "a family": "👨\u200d👩\u200d👧\u200d👦",
    "selectors and joiners": "🏳\ufe0f\u200d⚧\ufe0f ❤\ufe0f\u200d🔥",
    "an arrow": "🙂\u200d↔\ufe0f",
    "an emoji newer than Python": "🧑\u200d\U0001faef\u200d🧑",
    "a keycap": "1\ufe0f\u20e3",
    "a country's flag": "🇮🇷",
    "Wales's flag": f"Siân {tagged('gbwls')}",
    "Persian": "علی\u200cرضا",
    "Persian with a vowel mark": "خانهٔ\u200cما",
    "Sinhala": "ශ්\u200dරී",
    "Malayalam's last letter": "രാമന്\u200d",
    "Bengali": "র\u200d্যাব",
    "a kanji's variant": "葛\U000e0100城",
}
HIDING = {
    "only a joiner": "\u200d",
    "a joiner first": "\u200d💻",
    "a joiner last": "💻\u200d",
    "a joiner before a space": "علی\u200c رضا",
    "two joiners": "👩\u200d\u200d💻",
    "a joiner in Latin": "A\u200dda",
    "a non-joiner in Cyrillic": "А\u200cня",
    "a joiner between signs": "+\u200d+",
    "a joiner between blanks": "\u2800\u200d\u2800",
    "a zero-width space": "A\u200bda",
    "an isolate": "\u2067Ada",
    "a grapheme joiner": "A\u034fda",
    "only a selector": "\ufe0f",
    "text in selectors": "🙂\U000e0158\U000e0159",
    "text in tags": "Ada" + tagged("hi")[1:],
    "text in a flag": tagged("secret"),
    "an unassigned invisible": "Ada\U000e0200",
}


@pytest.mark.parametrize("kind", SHAPED)
def test_an_invisible_character_may_shape_its_visible_neighbours(kind):
    assert choose_name(SHAPED[kind]) == SHAPED[kind]


@pytest.mark.parametrize("kind", HIDING)
def test_any_other_invisible_character_is_refused(kind):
    with pytest.raises(BadInputError, match="invisible"):
        choose_name(HIDING[kind])
