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
