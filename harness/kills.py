"""`kill -9` under load, for a short test and a long benchmark."""

import asyncio

from harness.homeland import homeland_server
from harness.load import under_load


def kill_under_load(folder, kills, bots, moves_between):
    """Returns the `Audit`, and how many moves were waiting for their answer when the server was down."""

    async def story(server):
        cut_off = 0
        async with under_load(bots, server) as load:
            for _ in range(kills):
                await load.more_answers(moves_between)
                await asyncio.to_thread(server.kill)
                cut_off += sum(bot.is_waiting for bot in load.bots)
                await asyncio.to_thread(server.start)
            await load.more_answers(moves_between)
            return await load.audit(), cut_off

    with homeland_server(folder) as server:
        return asyncio.run(story(server))
