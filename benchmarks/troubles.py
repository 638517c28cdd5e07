"""Each trouble that a cluster can meet, three times over, while bots dig the shared world of a small mask."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.rows import Row
from harness.troubles import TROUBLES, trouble_under_load
from scripts.cluster.programs import MissingProgramError, Nats, Postgres

BOTS, TIMES = 60, 3


def measure() -> Iterator[Row]:
    audits = []
    try:
        with Postgres() as postgres, Nats() as nats:
            for trouble in TROUBLES:
                with tempfile.TemporaryDirectory() as folder:
                    audit, seconds = trouble_under_load(trouble, postgres, nats, Path(folder), BOTS, TIMES)
                audits.append(audit)
                yield Row(f"Trouble, {trouble.__name__.replace('_', ' ')}: until play goes on", "s", seconds, most=10)
    except MissingProgramError as error:
        yield Row(f"Trouble: {error}", "s", None)
        return
    yield Row("Troubles: moves answered", "moves", sum(audit.answered for audit in audits))
    faults = sum(sum(audit[1:]) for audit in audits)
    yield Row("Troubles: moves lost or played twice, and wrong totals, pictures and cells", "faults", faults, most=0)
