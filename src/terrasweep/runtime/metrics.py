"""What the server counts for Prometheus. No label holds anything that a client chose."""

from typing import Final

from prometheus_client import Counter, Gauge, Histogram

_SECONDS: Final = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0)

MOVES: Final = Counter("terrasweep_moves", "Moves that were answered.")
REFUSALS: Final = Counter("terrasweep_refusals", "Requests and socket messages that were refused.", ["status"])
TICK_SECONDS: Final = Histogram(
    "terrasweep_tick_seconds", "From a tick's oldest move to its answers.", buckets=_SECONDS
)
COMMIT_SECONDS: Final = Histogram("terrasweep_commit_seconds", "Saving one tick.", buckets=_SECONDS)
TILES_PAINTED: Final = Counter("terrasweep_tiles_painted", "Tiles that were not in the cache.")
SOCKETS: Final = Gauge("terrasweep_sockets", "Open live sockets.")
STALLED_SOCKETS: Final = Counter("terrasweep_stalled_sockets", "Sockets that were dropped for falling behind.")
OPEN_WORLDS: Final = Gauge("terrasweep_open_worlds", "Worlds in memory.")
