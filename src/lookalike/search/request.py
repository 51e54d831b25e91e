"""What a user asks of a search, checked."""

import numbers
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from PIL import Image

from lookalike.arguments import check_type, listed
from lookalike.catalogue.filters import Filter
from lookalike.errors import InputError
from lookalike.pictures.decode import Source
from lookalike.pictures.picture import Region
from lookalike.store.terms import quoted_in

Examples = Source | Sequence[Source] | None
"""One picture or several. Each is a path, bytes, a PIL image, an array or a hit."""

Sort = Literal["score", "date"]
"""The order of hits: best first, or newest first."""

_SOURCE = (str, os.PathLike, bytes, Image.Image, np.ndarray)
_REGION_USAGE = "a region is X, Y, WIDTH, HEIGHT, and is a part of the first example"


def listed_examples(examples: Examples) -> list[Source]:
    """The examples as a list.

    Raises:
        InputError: If one is of another type.
    """
    return listed("an example", examples, _SOURCE, "a path, bytes, a PIL image or an array")


@dataclass(frozen=True)
class Request:
    """All of a search but its examples and its method. `Collection.search` explains the parts."""

    unlikes: Sequence[Source]
    text: str
    colour: str
    region: Region | None
    where: Filter
    distinct: bool
    inside: bool
    matches: bool
    without: str
    sort: Sort

    @classmethod
    def of(
        cls,
        unlike: Examples,
        text: str | None,
        colour: str | None,
        region: Sequence[float] | None,
        where: Filter | None,
        distinct: bool,
        inside: bool,
        matches: bool,
        without: str | None,
        sort: Sort,
    ) -> Self:
        """Make one from a caller's arguments.

        Raises:
            InputError: If one has the wrong type.
        """
        check_type("text", text, str | None, "words")
        check_type("colour", colour, str | None, "text, such as 'ff8800' or 'orange'")
        check_type("where", where, Filter | None, "a Filter")
        check_type("without", without, str | None, "words")
        if not isinstance(sort, str) or sort not in ("score", "date"):
            raise InputError(f"hits are sorted by score or by date, not by {sort!r}")
        box = None if region is None else checked_region(region)
        words = (text or "").strip()
        where = where or Filter()
        if quoted := quoted_in(words):
            where = replace(where, written=f"{quoted} {where.written or ''}")
        return cls(
            listed_examples(unlike),
            words,
            colour or "",
            box,
            where,
            bool(distinct),
            bool(inside),
            bool(matches),
            (without or "").strip(),
            sort,
        )

    def check(self, examples: int) -> None:
        """Raise an InputError unless this request makes a query with that many examples."""
        if not (examples or self.text or self.colour or self.where):
            raise InputError(
                "give an example picture, some words, a colour or a filter to search for"
            )
        if (self.unlikes or self.without) and not (examples or self.text or self.colour):
            raise InputError("say also what to come close to: an example, some words or a colour")
        if self.inside and not (examples or self.text):
            raise InputError("give an example picture or some words to find inside pictures")
        if self.region and not examples:
            raise InputError(_REGION_USAGE)


def checked_region(region: object) -> Region:
    """A region from four numbers, or else an InputError."""
    values = listed("a region", region, numbers.Real, "four numbers")
    if len(values) != len(Region._fields) or not np.isfinite(np.array(values, float)).all():
        raise InputError(_REGION_USAGE)
    return Region(*(round(float(value)) for value in values))
