"""A player's health, experience, kits and cooldowns on one planet. Times are seconds since the epoch."""

import math
from functools import lru_cache
from typing import Final

import msgspec

from terrasweep.balance import BALANCE
from terrasweep.errors import RefusedError
from terrasweep.protocol.play import Standing

_CLOCK_SLACK_SECONDS: Final = 2
"""By how much two nodes' clocks may differ."""


@lru_cache
def xp_for_level(level: int) -> int:
    return round(BALANCE.second_level_xp * math.pow(level - 1, BALANCE.level_exponent))


def _seconds_until(time: float, now: float) -> int:
    return math.ceil(time - now)


def _is_running(end: float, seconds: int, now: float) -> bool:
    """Whether a wait of `seconds` is on. One that ends further off was set by a clock that ran ahead, and is over."""
    return now < end <= now + seconds + _CLOCK_SLACK_SECONDS


class PlayerState(msgspec.Struct, array_like=True, gc=False):
    """Saved dues hold the fields in this order."""

    hp: int = BALANCE.hit_points
    xp: float = 0.0
    """XP keeps its fractions, so that a flood pays the same in many steps as in one."""
    kits: int = BALANCE.starting_kits
    shielded: bool = False
    down_until: float = 0.0
    ready_at: dict[str, float] = {}
    landed: bool = True
    """False until a reveal has been aimed at hidden cells, where the rules land newcomers."""

    @property
    def level(self) -> int:
        nearest = 1 + round(math.pow(self.xp / BALANCE.second_level_xp, 1 / BALANCE.level_exponent))
        return nearest - (self.xp < xp_for_level(nearest))

    def copy(self) -> "PlayerState":
        return msgspec.structs.replace(self, ready_at=dict(self.ready_at))

    def standing(self, now: float, crews: int = 0) -> Standing:
        is_down, level = self._is_down(now), self.level
        return Standing(
            hp=0 if is_down else self.hp,
            xp=int(self.xp),
            level=level,
            kits=self.kits,
            level_xp=xp_for_level(level),
            next_level_xp=xp_for_level(level + 1),
            shielded=self.shielded,
            down_until=self.down_until if is_down else None,
            ready_at=self._cooldowns(now) if self.ready_at else {},
            landed=self.landed,
            crews=crews,
        )

    def check_up(self, now: float) -> None:
        """Refuses a player who is down. It also forgets waits set by a clock that ran ahead, or they would return."""
        if self._is_down(now):
            seconds = _seconds_until(self.down_until, now)
            raise RefusedError(f"You are down, and will be back with full health in {seconds} s.", seconds)
        if self.down_until > now:
            self.down_until = 0.0
        if self.ready_at:
            running = self._cooldowns(now)
            self.ready_at = {skill: end for skill, end in self.ready_at.items() if end <= now or skill in running}

    def check_kit(self) -> None:
        if self.kits == 0:
            raise RefusedError("You have no kit left. Chests hold more.")

    def check_skill(self, skill: str, level: int, now: float) -> None:
        if self.level < level:
            raise RefusedError(f"The skill {skill} is locked until level {level}.")
        if ready_at := self._cooldowns(now).get(skill):
            seconds = _seconds_until(ready_at, now)
            raise RefusedError(f"The skill {skill} is cooling down for {seconds} s more.", seconds)

    def cool_down(self, skill: str, now: float) -> None:
        self.ready_at[skill] = now + BALANCE.skills[skill].cooldown_seconds

    def take_blasts(self, blasts: int, now: float) -> None:
        self.hurt(blasts - self.shielded, now)
        self.shielded = False

    def hurt(self, hit_points: int, now: float) -> None:
        self.hp -= hit_points
        if self.hp <= 0:
            # `hp` is already what the player returns with, so getting up needs no write.
            self.hp, self.down_until = BALANCE.hit_points, now + BALANCE.down_seconds

    def _is_down(self, now: float) -> bool:
        return _is_running(self.down_until, BALANCE.down_seconds, now)

    def _cooldowns(self, now: float) -> dict[str, float]:
        return {
            skill: end
            for skill, end in self.ready_at.items()
            if _is_running(end, BALANCE.skills[skill].cooldown_seconds, now)
        }
