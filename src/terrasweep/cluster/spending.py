"""Makes rates count over all nodes: each tells the others what it has charged."""

import asyncio
from collections.abc import Mapping
from typing import Final

import msgspec

from terrasweep.cluster.bus import Bus
from terrasweep.cluster.messages import Spending, encode
from terrasweep.runtime.rates import Rate

_TOPIC: Final = "spending"
_EVERY_SECONDS: Final = 0.1

_SPENDING: Final = msgspec.msgpack.Decoder(Spending)


async def share_spending(bus: Bus, rates: Mapping[str, Rate]) -> None:
    async def hear(_node: str, message: bytes) -> None:
        for name, charges in _SPENDING.decode(message).items():
            if name in rates:
                rates[name].add_charges(charges)

    bus.listen(_TOPIC, hear)
    while True:
        if spending := {name: charges for name, rate in rates.items() if (charges := rate.take_charges())}:
            bus.publish(_TOPIC, encode(spending))
        await asyncio.sleep(_EVERY_SECONDS)
