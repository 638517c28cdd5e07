"""`--layer`: picks among the maps of a zip or a folder, and among the layers of a map."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Final

from terrasweep.errors import SourceError
from terrasweep.landbuild.wording import listed

EVERY_LAYER: Final = "*"


class LayerPicker:
    """Picks for one file, and keeps track of which wanted names have fitted."""

    def __init__(self, wanted: Sequence[str]) -> None:
        self.fitted: set[str] = set()
        self.offered: list[str] = []
        """The names at the last choice that there was."""
        self._wanted = wanted

    def pick(self, names: Sequence[str]) -> list[str]:
        """Returns the wanted names among these, in their own order. A lone one is returned whatever it is called."""
        if not names:
            raise SourceError("it has no polygons")
        if len(names) > 1 or len(self.offered) <= 1:
            self.offered = list(names)
        found = {wanted: _called(names, wanted) for wanted in self._wanted}
        self.fitted |= {wanted for wanted, fits in found.items() if fits}
        if picked := [name for name in names if any(name in fits for fits in found.values())]:
            return picked
        if len(names) == 1:
            return list(names)
        if unfitted := [wanted for wanted in self._wanted if wanted not in self.fitted]:
            raise SourceError(
                f"it has no layer {unfitted[0]}, so give --layer one of {listed(names)}, "
                "or name this file's own as FILE,layer=NAME"
            )
        raise SourceError(
            f"it has several layers ({listed(names)}), so choose with {'another ' * bool(self._wanted)}--layer, "
            f"or take them all with --layer '{EVERY_LAYER}'"
        )


def _called(names: Sequence[str], wanted: str) -> list[str]:
    if wanted == EVERY_LAYER:
        return list(names)
    found = [name for name in names if name == wanted] or [name for name in names if _is_called(name, wanted)]
    if len(found) > 1:
        raise SourceError(f"it has several layers called {wanted} ({listed(found)}), so give --layer one in full")
    return found


def _is_called(name: str, wanted: str) -> bool:
    """Whether `wanted` names a layer, in any letter case, and with or without its folders and suffix."""
    path = PurePosixPath(name.replace("\\", "/").casefold().removesuffix(".gz"))
    return wanted.casefold() in (name.casefold(), str(path), str(path).removesuffix(path.suffix), path.name, path.stem)
