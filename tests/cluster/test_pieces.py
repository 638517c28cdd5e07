from hypothesis import given
from hypothesis import strategies as st

from terrasweep.cluster.pieces import Joiner, cut


@given(st.lists(st.tuples(st.sampled_from("ab"), st.binary(max_size=40))), st.integers(17, 40), st.randoms())
def test_exactly_the_messages_that_lost_no_piece_arrive_however_senders_interleave(messages, most_bytes, chance):
    on_the_way, whole = {"a": [], "b": []}, {"a": [], "b": []}
    for number, (sender, message) in enumerate(messages):
        pieces = list(cut(number, message, most_bytes))
        assert max(map(len, pieces)) <= most_bytes
        kept = [piece for piece in pieces if chance.random() > 0.1]
        on_the_way[sender] += kept
        whole[sender] += [message] if kept == pieces else []
    joiner, arrived = Joiner(), {"a": [], "b": []}
    while senders := [sender for sender, pieces in on_the_way.items() if pieces]:
        sender = chance.choice(senders)
        if (message := joiner.add(sender, on_the_way[sender].pop(0))) is not None:
            arrived[sender].append(message)
    assert arrived == whole
