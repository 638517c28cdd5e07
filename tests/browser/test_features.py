"""What holds for all features together, though each is written by itself."""

from collections import Counter

import pytest


@pytest.mark.parametrize(("address", "keys"), [("/", "ch"), ("/?world=earth", "chl")])
def test_no_two_features_use_the_same_id(visit, address, keys):
    page = visit(address).page
    for key in keys:  # Some build their dialog when it first opens.
        page.keyboard.press(key)
        page.wait_for_selector("dialog[open]")
        page.keyboard.press("Escape")
        page.wait_for_selector("dialog[open]", state="detached")
    ids = Counter(page.eval_on_selector_all("[id]", "(elements) => elements.map(({ id }) => id)"))
    assert len(ids) > 50
    assert [name for name, count in ids.items() if count > 1] == []
