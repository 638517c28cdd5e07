"""What a player sees of a cell. Codes 0 to 8 are a revealed cell's number."""

from typing import Final

MAX_NUMBER: Final = 8
HIDDEN: Final = 9
FLAGGED: Final = 10
DEFUSED: Final = 11
EXPLODED: Final = 12
WATER: Final = 13
CHEST: Final = 14
