"""A query after its pictures and words have become vectors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from lookalike.arrays import Floats
from lookalike.errors import InputError

UNLIKE_WEIGHT = 0.5


@dataclass(frozen=True)
class Example:
    """One picture's vectors by descriptor, and its row if the collection holds it."""

    vectors: Mapping[str, Floats]
    row: int | None = None


@dataclass(frozen=True)
class Query:
    """Attributes:
    likes: Pictures to come close to.
    unlikes: Pictures to keep away from.
    hints: Vectors that speak to one descriptor only: words to `meaning`, a colour to `palette`.
    """

    likes: Sequence[Example] = ()
    unlikes: Sequence[Example] = ()
    hints: Mapping[str, Floats] = field(default_factory=dict)

    def targets(self, name: str) -> tuple[Floats, Floats]:
        """For methods without a graph: vectors to measure from, and what each distance counts."""
        if set(self.hints) - {name}:
            raise InputError("words and colours work only with the method auto")
        near = [like.vectors[name] for like in self.likes] + list(self.hints.values())
        far = [unlike.vectors[name] for unlike in self.unlikes]
        shares = [1 / len(near) for _ in near] + [-UNLIKE_WEIGHT / len(far) for _ in far]
        return np.stack(near + far), np.array(shares)
