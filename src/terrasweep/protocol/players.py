"""Players, and their way from one device to another."""

import msgspec


class NewPlayer(msgspec.Struct, forbid_unknown_fields=True):
    name: str | None = None


class NewName(msgspec.Struct, forbid_unknown_fields=True):
    name: str


class Player(msgspec.Struct, frozen=True):
    id: str
    name: str


class SignedIn(Player, frozen=True):
    token: str

    def __repr__(self) -> str:
        return f"SignedIn(id={self.id!r}, name={self.name!r})"


class Transfer(msgspec.Struct, frozen=True):
    """A code that signs one more device in as the same player, once."""

    code: str
    expires_at: float


class Claim(msgspec.Struct, forbid_unknown_fields=True):
    code: str


class Failure(msgspec.Struct, frozen=True):
    error: str
