import json
import re
import socket

from websockets.sync.client import connect

from harness.live import live
from harness.server import SAHARA, Server, wait_until


def metric(client, name):
    return float(re.search(rf"(?m)^terrasweep_{name} (\S+)", client.get("/metrics").text)[1])


def test_a_socket_that_is_never_read_is_dropped_and_holds_up_nobody(tmp_path):
    """With the real outbox. A flood over Africa and Eurasia has some 25 MB of patches."""
    limits = "--limit=watched_chunks=4802", "--limit=message_bytes=65536"
    with Server(tmp_path, *limits) as server, socket.socket() as narrow:
        planet = server.planet(density=0)
        narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        narrow.connect(("127.0.0.1", server.port))
        address = f"ws://127.0.0.1:{server.port}{planet.path}/live"
        with (
            connect(address, sock=narrow, max_queue=2, max_size=None, close_timeout=0, ping_interval=None) as stalled,
            live(planet.client, planet.id) as owner,
        ):
            stalled.send(json.dumps({"type": "watch", "chunks": [[x, y] for x in range(98) for y in range(49)]}))
            assert [json.loads(stalled.recv(30))["type"] for _ in range(2)] == ["hello", "watching"]
            owner.move("reveal", *SAHARA)
            wait_until(lambda: owner.move("flag", 0, 0)["type"] == "answer" and metric(planet.client, "sockets") == 1)
            assert metric(planet.client, "stalled_sockets_total") == 1
            assert owner.move("flag", 21900, 8000)["result"] == "flagged"
