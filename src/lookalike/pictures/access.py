"""Find and read pictures as indexing does, without a collection."""

import os
from collections.abc import Sequence
from pathlib import Path

from lookalike.arguments import FilePath, check_count, check_type
from lookalike.errors import InputError
from lookalike.pictures.decode import Source
from lookalike.pictures.picture import WORKING_SIZE, Picture, Region
from lookalike.pictures.pool import decode_in_worker
from lookalike.pictures.spelling import true_path
from lookalike.pictures.walk import walk


def picture_files(folder: FilePath) -> list[Path]:
    """List the picture files that indexing would find in a folder and below it, in order of path.

    Raises:
        InputError: If there is no such folder.
    """
    check_type("folder", folder, str | os.PathLike, "a path")
    if not os.path.isdir(root := true_path(folder)):
        raise InputError(f"there is no folder {root}")
    return [Path(path) for path in sorted(walk(root).files)]


def read_picture(
    source: Source,
    region: Sequence[int] | None = None,
    side: int = WORKING_SIZE,
    *,
    page: int | None = None,
    time: float | None = None,
) -> Picture:
    """Decode a picture as descriptors get it: upright, in 8-bit sRGB.

    Args:
        source: A path, bytes, a PIL image or an array.
        region: (x, y, width, height) of the part to read, in the pixels of the upright original.
        side: The bound on the result's longer side.
        page: The page of a document or the frame of an animation, from 1.
        time: The moment of a film, in seconds.

    Raises:
        UnreadablePicture: If it cannot be decoded.

    Example:
        >>> max(read_picture("cropped.jpg", side=32).rgb.shape)
        32
    """
    check_count("side", side, least=1)
    return decode_in_worker(
        source, None if region is None else Region(*region), side, page or 1, time
    )
