"""Write a command's files without ever touching a picture."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lookalike.errors import InputError

if TYPE_CHECKING:
    from PIL import Image

_SOFTWARE, _SIGNATURE = 305, "Lookalike"
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


def checked(path: Path, folders: Sequence[str], suffixes: Sequence[str] = ()) -> Path:
    """`path`, unless it lies in a picture folder or is a picture that Lookalike did not make."""
    from lookalike.pictures.formats import format_of
    from lookalike.pictures.walk import is_within

    path = path.expanduser()
    if any(is_within(os.path.realpath(path), folder) for folder in folders):
        raise InputError(
            f"{path} lies in a picture folder, where nothing is written; name a place outside"
        )
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(f"{path} must end in {' or '.join(suffixes)}")
    if format_of(path) and path.is_file() and path.stat().st_size and not _is_ours(path):
        raise InputError(f"{path} is a picture that Lookalike did not make; name another file")
    return path


def save_picture(image: "Image.Image", path: Path) -> None:
    tags = image.getexif()
    tags[_SOFTWARE] = _SIGNATURE
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, exif=tags, quality=90)


def _is_ours(path: Path) -> bool:
    from PIL import Image

    try:
        with Image.open(path, formats=["PNG", "JPEG", "WEBP"]) as image:
            return bool(image.getexif().get(_SOFTWARE) == _SIGNATURE)
    except (OSError, Image.DecompressionBombError):
        return False
