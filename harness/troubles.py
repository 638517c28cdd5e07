"""What can befall a cluster under load, for short tests and a longer benchmark.

Each trouble returns the longest that it kept any bot from playing, but those whose own node was away.
"""

import asyncio
import signal
import time

from harness.cluster import homeland_cluster
from harness.load import under_load


async def _seconds_until_play(load, servers, since):
    await load.each_plays(servers)
    return time.monotonic() - since


async def kill_the_owner(cluster, load):
    owner, other = await asyncio.to_thread(cluster.owner_and_other)
    start = time.monotonic()
    await asyncio.to_thread(owner.kill)
    seconds = await _seconds_until_play(load, [other, cluster.balancer], start)
    await asyncio.to_thread(owner.start)
    return seconds


async def pause_the_owner(cluster, load):
    owner, other = await asyncio.to_thread(cluster.owner_and_other)
    owner.process.send_signal(signal.SIGSTOP)
    try:
        seconds = await _seconds_until_play(load, [other], time.monotonic())
        await load.more_answers(50)
    finally:
        owner.process.send_signal(signal.SIGCONT)
    return max(seconds, await _seconds_until_play(load, [owner, cluster.balancer], time.monotonic()))


async def _restart(program, how, cluster, load):
    start = time.monotonic()
    await asyncio.to_thread(program.stop, how)
    await asyncio.sleep(1.5)  # Long enough for every node to notice.
    await asyncio.to_thread(program.start)
    return await _seconds_until_play(load, [*cluster.nodes, cluster.balancer], start)


async def restart_nats(cluster, load):
    return await _restart(cluster.nats, signal.SIGKILL, cluster, load)


async def restart_postgresql(cluster, load):
    """With no checkpoint, so that it must recover from its log."""
    return await _restart(cluster.postgres, signal.SIGQUIT, cluster, load)


async def restart_each_node(cluster, load):
    longest, (owner, other) = 0, await asyncio.to_thread(cluster.owner_and_other)
    for leaving, staying in ((owner, other), (other, owner)):
        start = time.monotonic()
        await asyncio.to_thread(leaving.stop)
        assert leaving.process.returncode == 0
        longest = max(longest, await _seconds_until_play(load, [staying, cluster.balancer], start))
        await asyncio.to_thread(leaving.start)
        await load.each_plays([leaving])
    return longest


TROUBLES = [kill_the_owner, pause_the_owner, restart_nats, restart_postgresql, restart_each_node]


def trouble_under_load(trouble, postgres, nats, folder, bots, times):
    """Returns the `Audit`, and the longest wait in seconds. A third of the bots go through nginx."""

    async def story(cluster):
        servers, waits = [*cluster.nodes, cluster.balancer], []
        async with under_load(bots, *servers) as load:
            for _ in range(times):
                await load.more_answers(10 * bots)
                waits.append(await trouble(cluster, load))
                await load.each_plays(servers)
            return await load.audit(), max(waits)

    with homeland_cluster(postgres, nats, folder) as cluster:
        return asyncio.run(story(cluster))
