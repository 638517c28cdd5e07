"""What an hour of play brings on each terrain. Time is simulated, so the figures are the same on any machine."""

from collections.abc import Iterator
from statistics import mean

from benchmarks.rows import Row
from harness.bots import Hour, blind_hour, careful_hour, dropping_hour
from terrasweep.balance import BALANCE

_SEEDS = range(5)


def measure() -> Iterator[Row]:
    last_unlock = max(skill.level for skill in BALANCE.skills.values())
    for number, terrain in enumerate(BALANCE.terrains):
        hours = [careful_hour(number, seed) for seed in _SEEDS]
        blind = [blind_hour(number, seed) for seed in _SEEDS]
        careful_xp, blind_xp = (mean(hour.player.xp for hour in each) for each in (hours, blind))
        name = f"{terrain.name}, a careful hour"
        yield Row(f"{name}: XP", "XP/h", careful_xp, "blind clicking", blind_xp)
        yield Row(f"{name}: level", "", mean(hour.player.level for hour in hours))
        yield Row(f"{name}: all skills after", "min", mean(hour.minute_of_level[last_unlock] for hour in hours))
        for event in ("blasts", "free_guesses", "kits_found", "kits_spent"):
            yield Row(f"{name}: {event.replace('_', ' ')}", "", mean(hour.tally[event] for hour in hours))
        yield Row(f"{terrain.name}, a blind hour: blasts", "", mean(hour.tally["blasts"] for hour in blind))
        yield from _on_the_shared_earth(number, f"{terrain.name} on the shared Earth")


def _on_the_shared_earth(terrain: int, name: str) -> Iterator[Row]:
    hours = [careful_hour(terrain, seed, is_shared=True) for seed in _SEEDS]
    xp, follower_xp = mean(hour.player.xp for hour in hours), mean(hour.xp_of_a_follower() for hour in hours)
    yield Row(f"{name}, a careful hour: XP", "XP/h", xp, "flagging behind it", follower_xp, least_ratio=3)
    yield Row(f"{name}, a careful hour: pulse after", "min", mean(map(_minute_of_pulse, hours)))
    lucky = [dropping_hour(terrain, seed) for seed in _SEEDS]
    yield Row(f"{name}, an hour of drops alone: XP", "", mean(hour.player.xp for hour in lucky))


def _minute_of_pulse(hour: Hour) -> float:
    return hour.minute_of_level[BALANCE.skills["pulse"].shared_level]
