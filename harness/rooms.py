"""A server's open worlds, in this process and with no HTTP."""

import asyncio

from terrasweep.runtime.rooms import Rooms


def run(saves, story):
    async def with_rooms():
        rooms = Rooms(saves.store)
        housekeeping = asyncio.create_task(rooms.keep_house())
        try:
            async with asyncio.timeout(60):
                await story(rooms)
        finally:
            housekeeping.cancel()
            await rooms.close()

    asyncio.run(with_rooms())


async def room_of(rooms, world_id):
    async with rooms.visit(world_id) as room:
        return room
