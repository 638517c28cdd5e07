"""What only a node counts."""

from typing import Final

from prometheus_client import Counter, Gauge

OWNED_WORLDS: Final = Gauge("terrasweep_owned_worlds", "Worlds that this node writes.")
FORWARDED_MOVES: Final = Counter("terrasweep_forwarded_moves", "Moves that were sent to another node, retries too.")
GAPS: Final = Counter("terrasweep_healed_gaps", "Times that a world caught up from the database.")
