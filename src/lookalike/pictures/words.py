"""A word that is written in a picture or its metadata."""

from typing import NamedTuple

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of the upright picture's width and height."""


class Word(NamedTuple):
    """A run of characters between spaces.

    Attributes:
        text: As it was read, with its case and punctuation.
        box: Where it stands. None for a word of the metadata.
        page: The page that it stands on, from 1. None for a word of the metadata.
    """

    text: str
    box: Box | None = None
    page: int | None = None
