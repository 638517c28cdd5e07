"""An asyncio client for a Terrasweep server. The names in `__all__` are public, and the modules under it private."""

from terrasweep.client.failures import ApiError
from terrasweep.client.http import Client
from terrasweep.client.live import Live
from terrasweep.protocol.crews import Knot
from terrasweep.protocol.districts import DistrictRow
from terrasweep.protocol.friends import Invitation, Person
from terrasweep.protocol.play import Answer, Standing
from terrasweep.protocol.worlds import CountryRow, Leader, Summary

__all__ = [
    "Answer",
    "ApiError",
    "Client",
    "CountryRow",
    "DistrictRow",
    "Invitation",
    "Knot",
    "Leader",
    "Live",
    "Person",
    "Standing",
    "Summary",
]
