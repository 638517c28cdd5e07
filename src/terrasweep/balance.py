"""The numbers of the game. The page fetches this table, and `docs/game.md` says how it was tuned.

The densities and the rarity of chests are part of each generator: other values can move the chests of saved planets.
"""

from typing import Final, Literal

from msgspec import Struct

CrewAbility = Literal["pairs", "boats", "pockets"]


class Terrain(Struct, frozen=True):
    id: str
    name: str
    density: float
    pay: float
    """XP for a safe cell."""
    flag_pay: float
    """XP for a flag on the shared world. It is small, as anyone can flag what another's digging has proven."""
    zeros_a_chest: int


class Skill(Struct, frozen=True):
    level: int
    shared_level: int
    """The level that unlocks it on the shared world, where a throwaway player could scout for another."""
    cooldown_seconds: int
    radius: int = 0
    shows_seconds: int = 0


class FirstCountry(Struct, frozen=True):
    """Which countries suit a newcomer's first goal: one should fit a sitting, and need few blind digs."""

    least_cells: int
    most_cells: int
    most_pieces: int


class CrewRank(Struct, frozen=True):
    """All that a planet's crews are and can do, from `level` until the next rank."""

    level: int
    crews: int
    """The most crews. A planet has no more of them than it has cleared districts."""
    cells_a_second: int
    """The speed of each crew."""
    abilities: tuple[CrewAbility, ...] = ()


class CrewBalance(Struct, frozen=True):
    ranks: tuple[CrewRank, ...]
    """In rising order of level, from level 1."""
    bank_seconds: int
    """The most work that crews store up while their planet is closed."""
    knot_cells: int
    """Untying a knot pays as much as this many safe cells of its terrain."""

    def rank_at(self, level: int) -> CrewRank:
        return next(rank for rank in reversed(self.ranks) if rank.level <= level)


class Balance(Struct, frozen=True):
    terrains: tuple[Terrain, ...]
    """Each terrain, at the index that `terrasweep.regions` gives it."""
    floods_join_below_density: float
    zeros_a_chest_where_floods_join: int

    hit_points: int
    down_seconds: int
    starting_kits: int
    shared_starting_kits: int
    """A newcomer's kits on the shared world. It is 0, so that a throwaway player is worth little."""
    pocket_cells: int

    fully_paid_flood_cells: int
    """How many cells of a flood are paid in full. Past that, pay grows with the logarithm of its size."""
    blind_flood_share: float
    defuse_cells: int
    """A defused mine pays as much as this many safe cells of its terrain."""
    chest_xp: int
    chest_odds: dict[str, int]
    country_xp_a_root_cell: int
    """The XP for clearing a country is this times the square root of its land cells."""
    most_country_xp: int
    country_xp_where_floods_join: int
    """The XP for a country where mines are so sparse that one dig can leave dozens nearly cleared."""
    second_level_xp: int
    level_exponent: float
    """Level `n` begins at `second_level_xp * (n - 1) ** level_exponent`."""

    skills: dict[str, Skill]
    crews: CrewBalance

    first_country: FirstCountry


# Each ability comes on top of those before it.
_POCKETS: Final[tuple[CrewAbility, ...]] = ("pockets",)
_BOATS: Final[tuple[CrewAbility, ...]] = (*_POCKETS, "boats")
_PAIRS: Final[tuple[CrewAbility, ...]] = (*_BOATS, "pairs")

BALANCE: Final = Balance(
    terrains=(
        Terrain("plains", "Plains", density=0.13, pay=2, flag_pay=0.5, zeros_a_chest=2_000),
        Terrain("rough", "Rough country", density=0.16, pay=3, flag_pay=1, zeros_a_chest=2_000),
        Terrain("desert", "Desert", density=0.10, pay=1, flag_pay=0.125, zeros_a_chest=8_000),
        Terrain("mountains", "Mountains", density=0.20, pay=5, flag_pay=2, zeros_a_chest=2_000),
        Terrain("ice", "Ice", density=0.12, pay=1.5, flag_pay=0.25, zeros_a_chest=2_000),
    ),
    floods_join_below_density=0.096,
    zeros_a_chest_where_floods_join=100_000,
    hit_points=3,
    down_seconds=30,
    starting_kits=3,
    shared_starting_kits=0,
    pocket_cells=64,
    fully_paid_flood_cells=8,
    blind_flood_share=0.02,
    defuse_cells=10,
    chest_xp=100,
    chest_odds={"kit": 2, "hp": 1, "xp": 1},
    country_xp_a_root_cell=20,
    most_country_xp=3_000,
    country_xp_where_floods_join=10,
    second_level_xp=150,
    level_exponent=2.3,
    skills={
        "drop": Skill(level=1, shared_level=1, cooldown_seconds=45, radius=64),
        "pulse": Skill(level=2, shared_level=5, cooldown_seconds=60, radius=6, shows_seconds=5),
        "insight": Skill(level=3, shared_level=3, cooldown_seconds=15, radius=16, shows_seconds=10),
        "sweep": Skill(level=4, shared_level=4, cooldown_seconds=90, radius=10),
        "shield": Skill(level=5, shared_level=5, cooldown_seconds=180),
    },
    crews=CrewBalance(
        ranks=(
            CrewRank(level=1, crews=1, cells_a_second=5),
            CrewRank(level=4, crews=2, cells_a_second=10),
            CrewRank(level=6, crews=3, cells_a_second=15),
            CrewRank(level=7, crews=3, cells_a_second=25),
            CrewRank(level=8, crews=3, cells_a_second=40),
            CrewRank(level=10, crews=3, cells_a_second=40, abilities=_POCKETS),
            CrewRank(level=12, crews=4, cells_a_second=40, abilities=_POCKETS),
            CrewRank(level=15, crews=5, cells_a_second=40, abilities=_POCKETS),
            CrewRank(level=18, crews=6, cells_a_second=40, abilities=_POCKETS),
            CrewRank(level=21, crews=6, cells_a_second=40, abilities=_BOATS),
            CrewRank(level=24, crews=7, cells_a_second=40, abilities=_BOATS),
            CrewRank(level=27, crews=8, cells_a_second=40, abilities=_BOATS),
            CrewRank(level=30, crews=9, cells_a_second=40, abilities=_BOATS),
            CrewRank(level=32, crews=10, cells_a_second=40, abilities=_BOATS),
            CrewRank(level=34, crews=11, cells_a_second=40, abilities=_BOATS),
            CrewRank(level=36, crews=12, cells_a_second=40, abilities=_BOATS),
            CrewRank(level=38, crews=13, cells_a_second=40, abilities=_BOATS),
            CrewRank(level=40, crews=14, cells_a_second=40, abilities=_BOATS),
            CrewRank(level=42, crews=15, cells_a_second=40, abilities=_BOATS),
            CrewRank(level=49, crews=15, cells_a_second=50, abilities=_BOATS),
            CrewRank(level=55, crews=15, cells_a_second=100, abilities=_BOATS),
            CrewRank(level=58, crews=15, cells_a_second=1_000, abilities=_BOATS),
            CrewRank(level=63, crews=15, cells_a_second=5_000, abilities=_PAIRS),
        ),
        bank_seconds=3 * 3600,
        knot_cells=20,
    ),
    first_country=FirstCountry(least_cells=100, most_cells=2_000, most_pieces=2),
)
