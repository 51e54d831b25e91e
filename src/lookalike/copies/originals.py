"""Read the files themselves, and lay them on each other at a size at which writing can be read."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from functools import cached_property

import cv2

from lookalike.arrays import Pixels
from lookalike.copies.alignment import refined
from lookalike.copies.flattening import Colour, reflattened
from lookalike.copies.overlap import Overlap
from lookalike.copies.placement import Placement, Size
from lookalike.pictures.decode import decode, decode_pages
from lookalike.pictures.facts import Facts
from lookalike.pictures.picture import LONG_RATIO, Picture, Region

READABLE_PIXELS = 1_200_000
"""An A4 page at 110 dots to the inch, at which small print differs from other small print."""
PAGES_AT_ONCE = 8
"""Of that size, decoded in one pass. It bounds the memory."""


@dataclass(frozen=True)
class Original:
    """A file at hand. Its pixels are to be read in a worker process only.

    Attributes:
        source: Its path or its bytes; or a picture that has no file, decoded at `readable_side`.
        size: Width and height when upright.
        format: As decoding names it.
        length: In bytes.
        facts: What it says about itself.
        hash: Of its bytes, so that a changed file is another original.
    """

    source: str | bytes | Picture
    size: Size
    format: str = ""
    length: int = 1
    facts: Facts = field(default_factory=Facts)
    hash: bytes = b""

    def __reduce__(self) -> tuple[type[Original], tuple[object, ...]]:
        """Travel to a worker process without what was decoded."""
        return Original, tuple(getattr(self, field.name) for field in fields(self))

    @property
    def side(self) -> int:
        """The longer side at which it is compared."""
        return readable_side(self.size)

    @cached_property
    def picture(self) -> Picture:
        """Its first page, at that side."""
        return (
            self.source if isinstance(self.source, Picture) else decode(self.source, side=self.side)
        )

    def grey_patch(self, region: Region) -> Pixels:
        """One region at full size."""
        x, y, width, height = region
        if self.picture.grey.shape[::-1] == self.size or isinstance(self.source, Picture):
            return self.picture.grey[y : y + height, x : x + width]
        grey = decode(self.source, region, max(width, height)).grey
        return cv2.resize(grey, (width, height))


def readable_side(size: Size) -> int:
    """The side to decode at for `READABLE_PIXELS`. Decoding itself lengthens it for a strip."""
    return round(math.sqrt(READABLE_PIXELS * min(LONG_RATIO, max(size) / min(size))))


def overlap_of(
    first: Picture,
    second: Picture,
    placement: Placement,
    damaged: tuple[bool, bool] = (False, False),
    ground: Colour | None = None,
) -> Overlap:
    """Refine a placement that was found on previews, on the decoded files.

    Args:
        first: Decoded at its `readable_side`.
        second: Likewise.
        placement: From the first onto the second.
        damaged: For each, whether it is cut off.
        ground: The colour to lay a transparent picture on, if not the usual one.
    """
    ours, theirs = (
        x.rgb if x.alpha is None or ground is None else reflattened(x.rgb, x.alpha, ground)
        for x in (first, second)
    )
    greys = [cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY) for rgb in (ours, theirs)]
    # Half the side is enough to place them to a fraction of a pixel.
    placement, _ = refined(greys[0], greys[1], placement, READABLE_PIXELS / 2**2)
    return Overlap(ours, theirs, placement, damaged)


def page_pairs(first: Original, second: Original) -> Iterator[tuple[Picture, Picture]]:
    """The pages or frames after the first, of two files that have as many."""
    assert not isinstance(first.source, Picture) and not isinstance(second.source, Picture)
    pages = range(2, first.facts.frames + 1)
    at_once = PAGES_AT_ONCE * READABLE_PIXELS // max(x.picture.grey.size for x in (first, second))
    for start in range(0, len(pages), at_once):
        wanted = pages[start : start + at_once]
        ours = decode_pages(first.source, wanted, first.side)
        yield from zip(ours, decode_pages(second.source, wanted, second.side), strict=True)
