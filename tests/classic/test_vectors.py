"""`tests/web/classic-rules.test.js` holds the page's rules to the same file."""

import json
import struct
from itertools import islice

import pytest

from terrasweep.classic.layout import random_words
from tests.classic.vectors import FILE, KEYSTREAMS, vectors


@pytest.mark.parametrize(("seed", "draw", "skipped", "expected"), KEYSTREAMS)
def test_the_keystream_is_that_of_rfc_8439(seed, draw, skipped, expected):
    words = islice(random_words(bytes.fromhex(seed), draw), skipped, skipped + 4)
    assert struct.pack("<4I", *words).hex() == expected


def test_the_rules_still_give_the_shared_vectors():
    assert vectors() == json.loads(FILE.read_text())
