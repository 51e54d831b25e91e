"""Turn words and a colour into vectors that each speak to one descriptor."""

import numpy as np
from PIL import ImageColor

from lookalike.arrays import Floats
from lookalike.descriptors.colour_shares import RGB
from lookalike.descriptors.distances import unit
from lookalike.descriptors.palette import palette
from lookalike.encoders.encoder import Encoder
from lookalike.errors import InputError
from lookalike.pictures.picture import Picture
from lookalike.ranking.query import Query
from lookalike.search.request import Request

MAX_WORDS_LENGTH = 2000
"""In characters."""


def query_of(request: Request, encoder: Encoder | None) -> Query:
    """A request's words and colour, as a query that has no examples yet."""
    hints = {"meaning": words_vector(request.text, encoder)} if request.text else {}
    if colour := parse_colour(request.colour) if request.colour else None:
        hints["palette"] = palette(Picture(np.full((32, 32, 3), colour, np.uint8), (32, 32)))
    without = words_vector(request.without, encoder) if request.without else None
    return Query(hints=hints, words=request.text, without=without, colour=colour)


def words_vector(words: str, encoder: Encoder | None) -> Floats:
    """The unit vector of some words.

    Raises:
        InputError: If there is no encoder of words, or they are too long.
    """
    if encoder is None:
        raise InputError(
            "the classic profile cannot search by words; use --written, or --profile best"
        )
    if encoder.embed_words is None:
        raise InputError(f"the encoder '{encoder.id}' knows no words; search by an example")
    if len(words) > MAX_WORDS_LENGTH:
        raise InputError(f"the words are over the limit of {MAX_WORDS_LENGTH} characters")
    # Models learn from captions without a final stop, and do a little better without one.
    return unit(np.asarray(encoder.embed_words([words.rstrip(".。 ") or words]))[0])


def parse_colour(colour: str) -> RGB:
    """The sRGB values of a colour as people type it.

    Raises:
        InputError: If `colour` is neither a name nor hexadecimal.
    """
    colour = colour.strip()
    try:
        rgb = ImageColor.getrgb(
            colour if colour.lower() in ImageColor.colormap else f"#{colour.lstrip('#')}"
        )
    except ValueError:
        raise InputError(f"'{colour}' is no colour; write it like ff8800, #f80 or orange") from None
    return rgb[0], rgb[1], rgb[2]
