"""A bot's whole campaign on Earth. Time is simulated, so the figures are the same on any machine."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.rows import Row
from harness.bots import HOUR
from harness.campaign import EVENING, Campaign, Span
from harness.campaigner import Campaigner, home_town

SEED = 7
_MOST_HOURS = 60


def measure() -> Iterator[Row]:
    campaign = Campaign.on_earth(SEED, _MOST_HOURS * HOUR + 1)
    Campaigner(campaign, home_town(campaign)).play()
    print(curve(campaign), file=sys.stderr)
    yield from rows_of(campaign)


def rows_of(campaign: Campaign) -> Iterator[Row]:
    halves, never = campaign.half_hours, float("inf")
    germany = campaign.seconds_to_clear(campaign.game.districts.map.countries[home_town(campaign)])
    yield Row("Campaign: the first crew after", "min", (campaign.first_crew_at or never) / 60, most=10)
    yield Row("Campaign: Germany after", "min", (germany or never) / 60, most=EVENING / 60)
    with_a_gain = sum(bool(hour.gains) for hour in _hours(campaign)[:10])
    yield Row("Campaign: of the first ten hours, those with something new", "", with_a_gain, least=10)
    yield Row("Campaign: the Earth after", "h", campaign.played / HOUR if campaign.is_won else never, least=20, most=60)
    later = _together(halves[1:])
    yield Row("Campaign: decisions that need several numbers, after half an hour", "%", _hard_share(later), least=25)
    whole = _together(halves)
    for kind, count in whole.decisions.most_common():
        yield Row(f"Campaign: decisions, {kind}", "", count)
    for name, event in ("flights", "flights"), ("pulses", "pulse"), ("kits spent", "defuse"), ("blasts", "blasts"):
        yield Row(f"Campaign: {name}", "", whole.events[event])
    yield Row("Campaign: waiting for crews", "min", whole.seconds["waiting"] / 60)
    # The endgame begins with the half hour that brings pairs.
    end = _together(halves[next((first for first, half in enumerate(halves) if "pairs" in half.gains), -1) :])
    chores = end.decisions.total() - end.decisions["several numbers"]
    yield Row("Campaign: the endgame", "min", end.seconds.total() / 60)
    yield Row("Campaign: the endgame's decisions that need several numbers", "", end.decisions["several numbers"])
    yield Row("Campaign: the endgame's other decisions", "", chores, most=1_000)


def curve(campaign: Campaign) -> str:
    """The campaign hour by hour, as a Markdown table."""
    lines = ["| Hour | Level | New | Open | Knots | Decisions | Several numbers |", "|---" * 7 + "|"]
    for number, hour in enumerate(_hours(campaign), 1):
        share = hour.revealed / campaign.game.board.tally.revealed
        lines.append(
            f"| {number} | {hour.level} | {', '.join(hour.gains)} | {share:.1%} | {hour.knots:,}"
            f" | {hour.decisions.total():,} | {_hard_share(hour):.0f}% |"
        )
    return "\n".join(lines)


def _hard_share(span: Span) -> float:
    return 100 * span.decisions["several numbers"] / max(span.decisions.total(), 1)


def _hours(campaign: Campaign) -> list[Span]:
    halves = campaign.half_hours
    return [_together(halves[first : first + 2]) for first in range(0, len(halves), 2)]


def _together(spans: list[Span]) -> Span:
    return replace(
        spans[-1],
        decisions=sum((span.decisions for span in spans), Counter()),
        seconds=sum((span.seconds for span in spans), Counter()),
        events=sum((span.events for span in spans), Counter()),
        gains=[gain for span in spans for gain in span.gains],
    )
