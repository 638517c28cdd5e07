"""Our quick reading of a client's frames, against `websockets`, however the bytes are cut into reads."""

import random
from itertools import accumulate

import pytest
from websockets.exceptions import ConnectionClosedError
from websockets.frames import Frame, Opcode

from harness.live import live
from terrasweep.server.frames import are_whole_messages, split_short_text

SIZES = 0, 1, 60, 125, 126, 127, 300


def random_frames(chance):
    for _ in range(chance.randrange(1, 5)):
        opcode = chance.choice([Opcode.TEXT, Opcode.TEXT, Opcode.BINARY, Opcode.PING, Opcode.PONG, Opcode.CONT])
        is_control = opcode in (Opcode.PING, Opcode.PONG)
        letters = chance.choices([b'ab\0{"', b"a\x81\xfe"][chance.random() < 0.2], k=chance.choice(SIZES))
        yield Frame(opcode, bytes(letters[: 125 if is_control else None]), is_control or chance.random() < 0.8)


def test_only_whole_messages_are_taken_for_whole_and_short_texts_read_the_same():
    chance = random.Random(7)
    for _ in range(150):
        frames = list(random_frames(chance))
        parts = [each.serialize(mask=True) for each in frames]
        data, ends, first = b"".join(parts), list(accumulate(map(len, parts))), frames[0]
        whole = [each.fin and each.opcode != Opcode.CONT for each in frames]
        between = {0, *(end for count, end in enumerate(ends, 1) if all(whole[:count]))}
        is_short_text = first.opcode == Opcode.TEXT and first.fin and len(first.data) < 126 and first.data.isascii()
        for cut in range(len(data) + 1):
            assert are_whole_messages(data[:cut]) == (cut in between)
            expected = (first.data.decode(), data[ends[0] : cut]) if is_short_text and cut >= ends[0] else None
            assert split_short_text(data[:cut]) == expected


def test_a_frame_with_no_mask_is_left_to_be_refused():
    data = Frame(Opcode.TEXT, b"a" * 20).serialize(mask=False)
    assert (split_short_text(data), are_whole_messages(data)) == (None, False)


@pytest.mark.parametrize("is_fragment", [False, True])
def test_a_read_within_a_message_is_never_taken_for_a_message(server, is_fragment):
    planet, move = server.planet(), b'{"type": "move", "op": "flag", "x": 13240, "y": 4669}'
    inner = Frame(Opcode.TEXT, move).serialize(mask=True)
    start_of_binary = bytes([0x82, 0x80 | len(inner), 0, 0, 0, 0])
    with live(planet.client, planet.id) as player:
        wire = player.socket.socket
        wire.sendall(Frame(Opcode.TEXT, b"{", fin=False).serialize(mask=True) if is_fragment else start_of_binary)
        planet.summary()  # By its answer the server has read that much.
        wire.sendall(inner)
        if is_fragment:
            with pytest.raises(ConnectionClosedError, match="1002"):
                player.receive()
        else:
            assert "not binary" in player.receive()["error"]
            assert player.move("flag", 13241, 4669)["result"] == "flagged"
    assert planet.summary()["flagged"] == (not is_fragment)
