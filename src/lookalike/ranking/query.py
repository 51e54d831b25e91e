"""A query after its pictures and words have become vectors."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from lookalike.arrays import Array, Floats, Rows
from lookalike.errors import InputError

UNLIKE_WEIGHT = 0.5
"""What the distance from the unlikes counts, beside that from the likes."""
MOST_EXAMPLES_VERIFIED = 3
"""With more examples than this, the user is after a kind of picture, and none is verified."""


@dataclass(frozen=True)
class Example:
    """One picture of a query.

    Attributes:
        vectors: By descriptor.
        row: Its row, if the collection holds it.
        identical: All rows with the same bytes or pixels.
        find_copies: From the rows that are allowed, or None for all, to its verified copies among
            them, each with a strength from 0 to 1. None where the picture is not at hand.
        keypoints: Gives its keypoints. None where it has none.
        subject: Gives a vector of `meaning` for what it shows if it is a line sketch, else None.
    """

    vectors: Mapping[str, Floats]
    row: int | None = None
    identical: Sequence[int] = ()
    find_copies: Callable[[Rows | None], Mapping[int, float]] | None = None
    keypoints: Callable[[], Array] | None = None
    subject: Callable[[], Floats | None] | None = None


@dataclass(frozen=True)
class Query:
    """What a ranker is asked for.

    Attributes:
        likes: Pictures to come close to.
        unlikes: Pictures to keep away from.
        hints: Vectors that speak to one descriptor only: words to `meaning`, a colour to
            `palette`.
        words: The words as they were typed; empty if there are none.
        without: The unit vector of words to keep away from.
        sought: For a search inside pictures, (n, dimensions) unit vectors of what to find among
            their parts: one for each like, and one for the words.
        colour: The colour as it was given, in sRGB. Its palette says less.
    """

    likes: Sequence[Example] = ()
    unlikes: Sequence[Example] = ()
    hints: Mapping[str, Floats] = field(default_factory=dict)
    words: str = ""
    without: Floats | None = None
    sought: Floats | None = None
    colour: tuple[int, int, int] | None = None

    def targets(self, name: str) -> tuple[Floats, Floats]:
        """For methods without a graph: vectors to measure from, and what each distance counts."""
        if self.sought is not None or self.without is not None:
            raise InputError("`inside` and `without` work only with the method auto")
        if set(self.hints) - {name}:
            raise InputError("words and colours work only with the method auto")
        near = [like.vectors[name] for like in self.likes] + list(self.hints.values())
        far = [unlike.vectors[name] for unlike in self.unlikes]
        shares = [1 / len(near) for _ in near] + [-UNLIKE_WEIGHT / len(far) for _ in far]
        return np.stack(near + far), np.array(shares)
