"""The pictures whose files are at hand, so that a copy can be confirmed on them."""

from collections.abc import Iterable
from typing import NamedTuple

from lookalike.catalogue.files import is_current
from lookalike.copies.originals import Original, readable_side
from lookalike.pictures.decode import Source
from lookalike.pictures.picture import Picture, Region
from lookalike.pictures.pool import decode_in_worker
from lookalike.store.files import File


class AtHand(NamedTuple):
    """A picture whose file can be read, and its content's id if the store knows it."""

    original: Original
    content: int | None = None

    @staticmethod
    def of(file: File) -> AtHand:
        """An indexed file."""
        size = file.width, file.height
        original = Original(file.path, size, file.format, file.size, file.facts, file.hash)
        return AtHand(original, file.content)

    @staticmethod
    def decoded(source: Source, region: Region | None, small: Picture) -> AtHand:
        """A region, an array or a Pillow image. `small` is the same at the working size."""
        is_whole = small.rgb.shape[1::-1] == small.size and small.format not in ("svg", "pdf")
        large = small if is_whole else decode_in_worker(source, region, readable_side(small.size))
        return AtHand(Original(Picture(large.rgb, large.size, large.alpha), small.size))


def at_hand(files: Iterable[File]) -> AtHand | None:
    """The first of some files with one content that is there, and is as it was indexed."""
    return next((AtHand.of(file) for file in files if is_current(file)), None)
