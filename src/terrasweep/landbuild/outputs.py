"""Writes a build's files: all of them, or none."""

import io
import os
import shutil
import tempfile
import zipfile
from collections.abc import Collection, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Final

import numpy as np
from PIL import Image

from terrasweep.errors import MaskError, TerrasweepError
from terrasweep.landbuild.lookups import is_land
from terrasweep.tiles import palette
from terrasweep.world.land import LandMask
from terrasweep.world.leftovers import leftovers
from terrasweep.world.maskfile import BITS_NAME, INFO_NAME, MaskFile, parse_info
from terrasweep.world.packs import Pack

PICTURE_NAME: Final = "overview.png"
_PICTURE_WIDTH: Final = 2048
_PALETTE: Final = palette.SEA + palette.GRASS


def write_outputs(land: LandMask, mask: MaskFile, others: Mapping[str, bytes], folder: Path) -> None:
    files = {PICTURE_NAME: _picture(land), BITS_NAME: mask.gzipped, INFO_NAME: mask.info_json(), **others}
    for path in map(folder.joinpath, files):
        if _is_foreign(path):
            raise TerrasweepError(
                f"Cannot write {path}: no build made the file that is there, so move it, or choose another --out."
            )
    replace_together(folder, files)


def _is_foreign(path: Path) -> bool:
    """Whether a file only has the name of an output, as a user's map may be called `land.json` or `places.zip`.

    One that is merely cut short is taken for a build's, so that building again mends it.
    """
    try:
        if path.name == PICTURE_NAME:
            with Image.open(path) as picture:
                return picture.mode != "P" or len(picture.getpalette() or ()) != len(_PALETTE)
        if path.name == INFO_NAME and not path.with_name(BITS_NAME).exists():
            parse_info(path.read_bytes(), INFO_NAME)
        elif zipfile.is_zipfile(path):
            Pack(path)
    except (MaskError, Image.DecompressionBombError):
        return True
    except OSError:
        pass
    return False


def remove_leftovers(folder: Path, written: Collection[str]) -> list[str]:
    """Removes the atlas, districts and scenery that an earlier build left, and returns their names."""
    names = [name for name in leftovers(folder, None) if name not in written]
    try:
        for name in names:
            (folder / name).unlink()
    except OSError as error:
        raise TerrasweepError(
            f"The mask is written, but {error.filename} is left from an earlier build: remove it."
        ) from error
    return names


def _picture(land: LandMask) -> bytes:
    """Returns a PNG of the whole mask, in which each pixel shows the cell under its centre."""
    step = max(land.width, land.height) / _PICTURE_WIDTH
    xs, ys = (np.arange(min(step, side) / 2, side, step) for side in (land.width, land.height))
    rows = [is_land(land, np.column_stack((xs, np.full_like(xs, y)))) for y in ys]
    image = Image.fromarray(np.array(rows, np.uint8))
    image.putpalette(_PALETTE)
    buffer = io.BytesIO()
    image.save(buffer, "PNG", bits=1)
    return buffer.getvalue()


def replace_together(folder: Path, files: Mapping[str, bytes]) -> None:
    """Writes files by name. Nothing is replaced until all is on disk, and a failed rename undoes those before it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".build-") as scratch, ExitStack() as undo:
            for name, content in files.items():
                with Path(scratch, name).open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                if (folder / name).is_file():
                    shutil.copy2(folder / name, Path(scratch, f"old-{name}"))
            for name in files:
                target, old = Path(scratch, name).replace(folder / name), Path(scratch, f"old-{name}")
                undo.callback(partial(old.replace, target) if old.exists() else target.unlink)
            undo.pop_all()
    except OSError as error:
        raise TerrasweepError(f"Cannot write to {folder}: {error.strerror or error}.") from error
