"""What each part of a cluster pays for the shared Earth: two nodes, PostgreSQL and NATS, on loopback."""

import asyncio
import itertools
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import AsyncExitStack, closing
from pathlib import Path

import msgspec
import uvloop
from sqlalchemy import select

from benchmarks.crowd import WARM_UP_SECONDS, Script, arrive, key_in, scripts, secret_mines, start_playing
from benchmarks.rows import Row, agree, percentile
from harness.cluster import Cluster, cluster_on
from harness.usage import cpu_seconds
from scripts.cluster.programs import MissingProgramError, Nats, Postgres
from terrasweep.client import Answer, Client
from terrasweep.cluster.bus import Bus
from terrasweep.cluster.messages import Results, SentMove, SentMoves, encode
from terrasweep.storage.players import create_player
from terrasweep.storage.postgres import PostgresDatabase
from terrasweep.storage.schema import leases

_VIEWERS, _VIEWING_SECONDS = 1000, 20
_MOVERS, _MOVES_EACH = 2000, 40
_MOVES_A_REQUEST, _REQUESTS_AT_ONCE = 100, 6
_TIMED_MOVES = 500
_A_PLAYERS_LIMIT = ("--limit", "moves_a_second=1000")
"""Any limit will do, so that nodes do the work of sharing it."""


async def _first_move(cluster: Cluster) -> None:
    """Makes the first node the owner, and has the second follow it."""
    for node in cluster.nodes:
        async with Client(node.url) as nobody:
            await (await nobody.new_player()).move("chord", 0, 0)


async def _added_delay(cluster: Cluster) -> list[Row]:
    waits: tuple[list[float], ...] = [], []
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(Client(node.url)) for node in cluster.nodes]
        clients[0].token = clients[1].token = (await clients[0].new_player()).token
        world = (await clients[0].new_world(7)).id
        sockets = [await stack.enter_async_context(client.live(world)) for client in clients]
        for _, side in itertools.product(range(_TIMED_MOVES), (0, 1)):
            await asyncio.sleep(0.005)
            start = time.perf_counter()
            await sockets[side].move("flag", 13240, 4669)
            waits[side].append(1000 * (time.perf_counter() - start))
    agree("the moves forwarded", [0, _TIMED_MOVES + 1], [n.metric("forwarded_moves_total") for n in cluster.nodes])
    direct, forwarded = map(statistics.median, waits)
    return [
        Row("Cluster: a move on the owner, median", "ms", direct),
        Row("Cluster: the added delay of a forwarded move, median", "ms", forwarded - direct),
    ]


async def _viewers(cluster: Cluster) -> list[Row]:
    mines = secret_mines(key_in(PostgresDatabase(cluster.database_url)))
    planned = scripts(mines, _VIEWERS, 0, WARM_UP_SECONDS + _VIEWING_SECONDS + 2)
    waits: list[float] = []
    async with Client(cluster.nodes[1].url) as nobody, AsyncExitStack() as sockets:
        crowd = await arrive(nobody, sockets, planned)
        playing = await start_playing(crowd, planned, _VIEWING_SECONDS, waits, Counter())
        before = [cpu_seconds(node.process.pid) for node in cluster.nodes]
        await playing
        owner, other = (cpu_seconds(node.process.pid) - was for node, was in zip(cluster.nodes, before, strict=True))
    agree("the moves answered", _VIEWERS * _VIEWING_SECONDS, len(waits))
    name = f"Cluster, {_VIEWERS:,} players on the other node"
    return [
        Row(f"{name}: its CPU time a viewer, each second", "µs", 1e6 * other / len(waits)),
        Row(f"{name}: the owner's CPU time a move", "µs", 1e6 * owner / len(waits)),
        Row(f"{name}: move to answer, p99", "ms", 1000 * percentile(waits, 99)),
    ]


def _in_requests(planned: list[Script], player_ids: list[str], turns: range) -> list[bytes]:
    """A first turn lands each player."""
    moves = [[("reveal", script.view.x, script.view.y), *script.moves] for script in planned]
    sent = [
        SentMove(player_id, "A Bot's Name", *own[turn], f"abcdefgh-{turn}")
        for turn in turns
        for player_id, own in zip(player_ids, moves, strict=True)
    ]
    starts = range(0, len(sent), _MOVES_A_REQUEST)
    return [encode(SentMoves("earth-1", sent[start : start + _MOVES_A_REQUEST])) for start in starts]


async def _flat_out(cluster: Cluster) -> list[Row]:
    """The benchmark stands in for many nodes, as two cores cannot run enough sockets to keep an owner busy."""
    planned = scripts(secret_mines(key_in(PostgresDatabase(cluster.database_url))), _MOVERS, 0, _MOVES_EACH + 2)
    with closing(PostgresDatabase(cluster.database_url)) as database:
        player_ids = [create_player(database, "Bot").id for _ in planned]
        with database.reading() as connection:
            owner = connection.scalar(select(leases.c.node))
    bus, news_bytes = Bus(cluster.nats.url, database.installation_id, "benchmark", lambda *_: None), []

    async def weigh(_node: str, news: bytes) -> None:
        news_bytes.append(len(news))

    async def send(requests: Iterator[bytes]) -> None:
        for request in requests:
            results = msgspec.msgpack.decode(await bus.ask(owner, request), type=Results)
            agree("the moves played", _MOVES_A_REQUEST, sum(isinstance(result, Answer) for result in results.moves))

    bus.listen("world.earth-1", weigh)
    connection = asyncio.create_task(bus.run())
    warm_up, requests = (iter(_in_requests(planned, player_ids, t)) for t in (range(2), range(2, _MOVES_EACH + 1)))
    await asyncio.sleep(1)
    await send(warm_up)
    news_bytes.clear()
    pids = [program.process.pid for program in (*cluster.nodes, cluster.postgres)]
    before, start = [cpu_seconds(pid, with_children=True) for pid in pids], time.monotonic()
    await asyncio.gather(*(send(requests) for _ in range(_REQUESTS_AT_ONCE)))
    seconds, moves = time.monotonic() - start, _MOVERS * (_MOVES_EACH - 1)
    spent = [1e6 * (cpu_seconds(pid, with_children=True) - was) / moves for pid, was in zip(pids, before, strict=True)]
    connection.cancel()
    async with Client(cluster.nodes[0].url) as one, Client(cluster.nodes[1].url) as other:
        agree("the flags", (await one.world()).flagged, (await other.world()).flagged)
    agree("the news that the other node missed", 0, cluster.nodes[1].metric("healed_gaps_total"))
    return [
        Row("Cluster, flat out: the owner's moves", "moves/s", moves / seconds),
        Row("Cluster, flat out: the owner's CPU time a move", "µs", spent[0]),
        Row("Cluster, flat out: another node's CPU time to follow a move", "µs", spent[1]),
        Row("Cluster, flat out: PostgreSQL's CPU time a move", "µs", spent[2]),
        Row("Cluster, flat out: news a move", "bytes", sum(news_bytes) / moves),
    ]


def measure() -> Iterator[Row]:
    try:
        with Postgres() as postgres, Nats() as nats, tempfile.TemporaryDirectory() as folder:
            for run in (_added_delay, _viewers, _flat_out):
                with cluster_on(postgres, nats, postgres.new_database(), Path(folder), *_A_PLAYERS_LIMIT) as cluster:
                    uvloop.run(_first_move(cluster))
                    yield from uvloop.run(run(cluster))
    except MissingProgramError as error:
        yield Row(f"Cluster: {error}", "ms", None)
