"""A bot that plays a whole campaign. It sees codes, knots, crews and the map of districts, and no mines.

It unties the nearest knot, and digs by hand while there is none. It makes no slip, and keeps mines in mind in place
of flagging them. Each move counts as one kind of decision:

    one number       a single number proves it, with the mines that the bot already knows
    several numbers  no single number proves a move at that place, but several together prove this one
    free guess       nothing is proven, in a closed pocket
    skill or kit     a skill, a kit, or the dig that a pulse showed
    risk             nothing is proven, and nothing is left to help
    errand           a landing, a chest or an order
"""

from collections import defaultdict
from contextlib import suppress
from typing import Final

import numpy as np

from harness.campaign import Campaign, TimeIsUpError
from harness.sight import Mask, Sight, widen
from terrasweep.balance import BALANCE
from terrasweep.codes import CHEST, FLAGGED, HIDDEN
from terrasweep.grid import CHUNK, Cell, ChunkKey, Rect
from terrasweep.protocol.crews import Extent
from terrasweep.protocol.play import Answer, Move, Op
from terrasweep.solver.deductions import Spot
from terrasweep.solver.pockets import is_forced_guess
from terrasweep.world.windows import unpack_chunk

_FLIGHT_SECONDS: Final = 5
_SAME_PLACE: Final = 8
"""A knot this near to the last move needs no flight."""
_SCREEN: Final = 20
"""How far from a knot the bot reads numbers and sees chests."""
_MARGIN: Final = 8
_MOVES_A_LOOK: Final = 5
_PUT_OFF_SECONDS: Final = 600


class Campaigner:
    def __init__(self, campaign: Campaign, home: int) -> None:
        """It clears the district `home` by hand, and sends its crews through that country and then everywhere."""
        self._campaign, self._game = campaign, campaign.game
        self._map, self._grid = campaign.game.districts.map, campaign.game.board.land.grid
        self._home = home
        self._at = self._heart(home)
        self._goals: list[Extent] = ["country", "everything"]
        self._by_hand = home
        self._ground: tuple[int, Rect, Mask] | None = None
        self._noted: dict[ChunkKey, set[Cell]] = defaultdict(set)
        """The mines that took several numbers to prove."""
        self._put_off: dict[Cell, int] = {}
        """Knots where nothing was proven, each with the time to go back. Work nearby may untie them."""
        self._handed_over: set[int] = set()

    def play(self) -> Campaign:
        """Plays until the last district is cleared, or the campaign's time is up."""
        with suppress(TimeIsUpError):
            while not self._campaign.is_won:
                self._take_a_turn()
        return self._campaign

    def _take_a_turn(self) -> None:
        crews = self._game.crews
        is_idle = crews.count and not crews.is_busy
        if is_idle and self._goals:
            self._campaign.play(Move("dispatch", *self._heart(self._home), goal=self._goals.pop(0)), "errand")
        elif knot := self._next_knot():
            self._untie(*knot)
        elif not (number := self._district_to_dig()):
            self._campaign.spend(1, "waiting")
        elif is_idle and number not in self._handed_over:
            self._handed_over.add(number)
            self._fly_to(self._heart(number), _SCREEN)
            self._move("dispatch", self._heart(number), "errand")
            self._by_hand = 0
        else:
            self._dig_by_hand(number)

    def _next_knot(self) -> tuple[Cell, int] | None:
        """The nearest, with its district. One that was put off waits its time, unless nothing else is left to do."""
        crews, played = self._game.crews, self._campaign.played
        for most in (4, 64, 1024):
            knots = [knot for knot in crews.knots_near(self._at, most) if not self._game.board.opened.has(knot.cell)]
            for knot in knots:
                if self._put_off.get(knot.cell, 0) <= played:
                    return knot.cell, knot.district
            if most >= crews.knots.total:
                break
        return (knots[0].cell, knots[0].district) if knots and not crews.is_busy else None

    def _untie(self, knot: Cell, number: int) -> None:
        campaign = self._campaign
        if self._fly_to(knot, _SAME_PLACE) and knot not in self._game.crews.knots.get(number, ()):
            return
        sight = self._look(_square(knot, _SCREEN))
        if chests := sight.cells(sight.codes == CHEST, knot):
            campaign.play(Move("reveal", *chests[0]), "errand")
            return
        place = sight.place_of(knot)
        own = sight.mask_of(cell for cell in sight.cells(place, knot) if self._map.number_at(cell) == number)
        # Ground over the border is another crew's, until the knot has waited for it in vain.
        for among in (own, place) if knot in self._put_off else (own,):
            if self._play_what_is_proven(sight, among, knot, most_moves=1):
                self._at = knot
                return
        guess = self._likeliest_safe(sight, place, knot)
        if guess and (knot in self._put_off or self._is_free(guess)):
            self._get_unstuck(guess, is_wide=place.sum() > BALANCE.pocket_cells)
            self._at = knot
        else:
            self._put_off[knot] = campaign.played + _PUT_OFF_SECONDS
            campaign.half_hours[-1].events["put off"] += 1
            campaign.spend(1, "looking")

    def _district_to_dig(self) -> int:
        """The one that it has begun, or the nearest that no crew is in: first at home, then on untouched ground."""
        districts = self._game.districts
        if self._by_hand and not districts.cleared[self._by_hand]:
            return self._by_hand
        is_free = ~districts.cleared
        is_free[[0, *(crew.district for crew in self._game.crews.report(self._campaign.now).working)]] = False
        at_home = self._map.countries == self._map.countries[self._home]
        distances = self._grid.distance_squared(self._at, *self._map.hearts.T.astype(np.int64))
        order = np.lexsort((distances, districts.revealed > 0, ~at_home, ~is_free))
        self._by_hand = int(order[0]) if is_free.any() else 0
        self._campaign.half_hours[-1].events["districts by hand"] += bool(self._by_hand)
        return self._by_hand

    def _dig_by_hand(self, number: int) -> None:
        rect, own = self._ground_of(number)
        if not self._game.districts.revealed[number] and self._game.districts.safe_cells(number):
            self._fly_to(self._heart(number), _SCREEN)
            self._move("land", self._heart(number), "errand")
            return
        sight = self._look(rect)
        wanted = own & sight.undecided
        if not wanted.any():  # It is all mines, which must be flagged.
            self._move("flag", sight.cells(own & (sight.codes == HIDDEN), self._at)[0], "one number")
        elif self._fly_to(sight.cells(wanted, self._at)[0], _SCREEN):
            return
        elif chests := sight.cells(own & (sight.codes == CHEST), self._at):
            self._campaign.play(Move("reveal", *chests[0]), "errand")
        elif self._campaign.can_use("sweep") and (easy := sight.cells(wanted & sight.safe_by_one_number, self._at)):
            self._move("sweep", easy[0], "skill or kit")
        # Its last cells may need numbers from over the border.
        elif any(self._play_what_is_proven(sight, widen(wanted, by), self._at, _MOVES_A_LOOK) for by in (0, 2)):
            return
        elif guess := self._likeliest_safe(sight, wanted, self._at):
            self._get_unstuck(guess, is_wide=False)

    def _play_what_is_proven(self, sight: Sight, among: Mask, near: Cell, most_moves: int) -> bool:
        """Digs by single numbers if any proves a move, and else by several. Tells whether it found a move."""
        if easy := sight.cells(among & sight.safe_by_one_number, near):
            for cell in easy[:most_moves]:
                self._dig(cell, "one number")
            return True
        safe, mines = sight.proven(among)
        for mine in sight.cells(mines, near):
            self._noted[mine.chunk].add(mine)
        if safe.any():
            is_easy_nearby = (widen(safe, 2) & sight.safe_by_one_number).any()
            self._dig(sight.cells(safe, near)[0], "one number" if is_easy_nearby else "several numbers")
        return bool(safe.any())

    def _likeliest_safe(self, sight: Sight, among: Mask, near: Cell) -> Cell | None:
        among = among & ~sight.proven(among)[1]
        if (frontier := among & sight.beside_a_number).any():
            among = frontier & (sight.risks == sight.risks[frontier].min())
        return next(iter(sight.cells(among, near)), None)

    def _is_free(self, guess: Cell) -> bool:
        reach = BALANCE.pocket_cells + _MARGIN
        return is_forced_guess(self._game.board.view(*_square(guess, reach)), Spot(reach, reach), BALANCE.pocket_cells)

    def _get_unstuck(self, cell: Cell, *, is_wide: bool) -> None:
        """Takes a free guess, a skill or a kit before a risk. A `drop` helps only where there is room for a zero."""
        campaign = self._campaign
        if self._is_free(cell):
            self._dig(cell, "free guess")
        elif campaign.can_use("pulse"):
            radius = BALANCE.skills["pulse"].radius
            pinged, sight = self._move("pulse", cell, "skill or kit").mines, self._look(_square(cell, radius + 2))
            quiet = sight.cells(sight.undecided & ~sight.mask_of(pinged or ()), cell)
            if quiet and self._grid.distance_squared(cell, *quiet[0]) <= radius**2:
                self._dig(quiet[0], "skill or kit")
        elif is_wide and campaign.can_use("drop"):
            self._move("drop", cell, "skill or kit")
        elif campaign.player.kits:
            self._move("defuse", cell, "skill or kit")
        elif campaign.can_use("shield") and not campaign.player.shielded:
            self._move("shield", cell, "skill or kit")
        else:
            self._dig(cell, "risk")

    def _dig(self, cell: Cell, decision: str) -> None:
        """Digs a cell, unless a flood or a crew has opened it since the bot looked."""
        if self._game.board.view(*cell, 1, 1) == FLAGGED:
            self._move("flag", cell, "errand")
        if self._game.board.is_hidden(cell):
            self._move("reveal", cell, decision)

    def _move(self, op: Op, cell: Cell, decision: str) -> Answer:
        self._at = cell
        return self._campaign.play(Move(op, *cell), decision)

    def _fly_to(self, cell: Cell, in_reach: int) -> bool:
        """Goes to a cell, and tells whether that took a flight."""
        if self._grid.distance_squared(self._at, *cell) <= in_reach**2:
            return False
        self._at = cell
        self._campaign.half_hours[-1].events["flights"] += 1
        self._campaign.spend(_FLIGHT_SECONDS, "flights")
        return True

    def _look(self, rect: Rect) -> Sight:
        columns = range(rect.x // CHUNK, (rect.x + rect.w) // CHUNK + 1)
        rows = range(rect.y // CHUNK, (rect.y + rect.h) // CHUNK + 1)
        chunks = (ChunkKey(x % self._grid.chunks_across, y) for x in columns for y in rows)
        return Sight(self._game.board, rect, [mine for chunk in chunks for mine in self._noted.get(chunk, ())])

    def _heart(self, number: int) -> Cell:
        return Cell(*self._map.hearts[number].tolist())

    def _ground_of(self, number: int) -> tuple[Rect, Mask]:
        """A window around a district, and which of its cells are the district's."""
        if not self._ground or self._ground[0] != number:
            box, plane = self._map.district(number).box, self._game.board.land.plane
            rect = Rect(box.x - _MARGIN, box.y - _MARGIN, box.w + 2 * _MARGIN, box.h + 2 * _MARGIN)
            own = np.zeros((rect.h, rect.w), bool)
            for chunk in self._map.chunks_of(number):
                rows, columns = np.nonzero(unpack_chunk(self._map.select(chunk, plane.chunk(chunk), number)))
                own[rows + chunk.first_cell.y - rect.y, (columns + chunk.first_cell.x - rect.x) % self._grid.width] = (
                    True
                )
            self._ground = number, rect, own
        return self._ground[1:]


def _square(centre: Cell, reach: int) -> Rect:
    return Rect(centre.x - reach, centre.y - reach, 2 * reach + 1, 2 * reach + 1)


def home_town(campaign: Campaign) -> int:
    """Where a campaign on Earth starts: the German district of median size."""
    districts = campaign.game.districts.map
    germany = districts.land.atlas.number_of("DEU")
    numbers = np.flatnonzero(districts.countries == germany)
    return int(numbers[districts.land_cells[numbers].argsort(kind="stable")[len(numbers) // 2]])
