"""Write a file whole or not at all, and never over a picture that Lookalike did not draw."""

import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from PIL import Image

from lookalike.errors import InputError
from lookalike.pictures.formats import format_of
from lookalike.pictures.signature import is_signed_file, signature

PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
"""What a sheet or a map can be saved as, by the ending of its name."""


def checked_output(path: Path, suffixes: Sequence[str] = ()) -> Path:
    """Make sure that an output may be written, before any time is spent on its contents.

    Args:
        path: The file that the user named.
        suffixes: The endings that its name may have; by default any.

    Returns:
        `path`, with `~` expanded.

    Raises:
        InputError: It has another ending, is no regular file, or is or leads to a picture that
            Lookalike did not draw.
    """
    path = path.expanduser()
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(f"{path} must end in {' or '.join(suffixes)}")
    target = Path(os.path.realpath(path))
    named = f"{path} leads to {target}, which" if path.is_symlink() else path
    if target.exists() and not target.is_file():
        raise InputError(f"{named} is not a regular file; name another")
    is_picture = format_of(target) and target.is_file() and target.stat().st_size
    if is_picture and not is_signed_file(target):
        raise InputError(f"{named} is a picture that Lookalike did not make; name another file")
    if target.suffix.lower() != path.suffix.lower():
        raise InputError(f"{named} is another kind of file; name another")
    return path


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a file beside `path`, which takes its place once it has been written whole.

    After an error, such as a full disk, what was at `path` is still there. A link stays a link.

    Raises:
        InputError: As `checked_output` does.
        OSError: The file cannot be written. The error names `path`.
    """
    target = Path(os.path.realpath(checked_output(path)))
    draft = target.with_name(f".lookalike-{secrets.token_hex(6)}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        checked_output(path)
        draft.replace(target)
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        if draft.exists():
            draft.unlink()


def save_picture(image: Image.Image, path: Path) -> None:
    """Save a sheet or a map, marked as ours, in the format that `path` ends in."""
    with replacing(path) as stream:
        image.save(stream, PICTURE_FORMATS[path.suffix.lower()], exif=signature(), quality=90)
