"""Whatever text comes up the socket is a message, or gets a sentence."""

import json
from typing import get_args

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from harness.answers import assert_sentence
from harness.live import live
from terrasweep.errors import BadInputError
from terrasweep.protocol.live import Up, as_text
from terrasweep.protocol.play import SkillName
from terrasweep.server.failures import sentence_of
from terrasweep.server.live import MESSAGE
from terrasweep.server.messages import id_in, read_message

OPS = ["reveal", "flag", "chord", "defuse", *get_args(SkillName)]
numbers = st.integers(-2, 5) | st.sampled_from([511, 512, 1023, 1024, 2**31, 2**63, -(2**63) - 1]) | st.integers()
any_json = st.recursive(
    st.none() | st.booleans() | numbers | st.floats() | st.text(st.characters(), max_size=80),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=5), inner, max_size=4),
    max_leaves=8,
)
well_formed = st.one_of(
    st.fixed_dictionaries(
        {"type": st.just("move"), "op": st.sampled_from(OPS), "x": numbers, "y": numbers},
        optional={"id": st.text(min_size=1, max_size=70)},
    ),
    st.fixed_dictionaries({"type": st.just("watch"), "chunks": st.lists(st.tuples(numbers, numbers), max_size=4)}),
    st.fixed_dictionaries({"type": st.just("cursor"), "x": numbers, "y": numbers}),
)


@st.composite
def with_a_field_changed(draw):
    message = draw(well_formed)
    name = draw(st.sampled_from([*message, "id"]) | st.text(st.characters(), max_size=300))
    others = {key: value for key, value in message.items() if key != name}
    return json.dumps(others | draw(st.just({}) | st.fixed_dictionaries({name: any_json})))


@st.composite
def spliced(draw):
    text = json.dumps(draw(well_formed))
    start = draw(st.integers(0, len(text)))
    scrap = draw(st.text('{}[]",:\\u0d8e-. \0', max_size=6) | st.text(max_size=4) | st.just(text))
    return text[:start] + scrap * draw(st.sampled_from([1, 1, 40])) + text[start + draw(st.integers(0, 12)) :]


texts = well_formed.map(json.dumps) | with_a_field_changed() | spliced() | any_json.map(json.dumps) | st.text()


@pytest.mark.slow
@settings(max_examples=1500)
@example(json.dumps({"type": "\U000f0000 \U0001e95a " * 100}))  # Each of these grows tenfold when it is escaped.
@given(texts)
def test_the_decoder_gives_a_message_that_says_the_same_or_a_sentence(text):
    try:
        message = read_message(text, MESSAGE)
    except BadInputError as error:
        sentence = sentence_of(error)
    else:
        assert isinstance(message, get_args(Up))
        assert {"id": None} | json.loads(as_text(message)) == {"id": None} | json.loads(text)
        assert id_in(text) == getattr(message, "id", None)
        return
    assert_sentence(sentence)
    assert len(id_in(text) or "") <= 64


def test_a_socket_answers_on_after_any_message(homeland):
    # On a planet of its own, as some of these are moves.
    planet = homeland.planet(seed=7)

    @settings(max_examples=300)
    @given(texts | st.binary())
    def survives(message):
        player.socket.send(message)
        player.send("no such type", id="the next message")
        while (refusal := player.next_of("error"))["id"] != "the next message":
            assert refusal["status"] in (400, 409)
            assert_sentence(refusal["error"])

    with live(planet.client, planet.id) as player:
        survives()
    assert homeland.errors() == ""
