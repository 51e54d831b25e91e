"""The default method: a chain of rankers, chosen by what the query holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lookalike.arrays import Rows
from lookalike.descriptors.table import resolve
from lookalike.errors import InputError
from lookalike.ranking.colours import Colour
from lookalike.ranking.confidence import logistic
from lookalike.ranking.copies_first import LEAST_COPY_SCORE, CopiesFirst
from lookalike.ranking.diffusion import Diffusion
from lookalike.ranking.inside import Inside
from lookalike.ranking.narrowing import Narrowed
from lookalike.ranking.plain import Plain
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import Ranker, Ranking
from lookalike.ranking.refining import Refined
from lookalike.ranking.sketched import Sketched
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.words import Words

_MIDDLE_SCORE, _SCORE_UNIT = -3, 2.5
"""The stages' scores are logarithms near zero. These set how they are spread from 0 to 1."""


@dataclass(frozen=True)
class Auto:
    """The default method: copies first, then fused evidence, re-ranked on a neighbour graph.

    Attributes:
        by: Families or descriptors to use, perhaps with weights, instead of the automatic choice.
        fusion: Whether keypoints, and descriptors beyond the base, may earn a weight.
        graph: Whether to re-rank by diffusion.
        copies: Whether a search verifies edited copies and puts them first.

    Example:
        >>> len(photos.search("cropped.jpg", k=3, method=Auto(graph=False)))
        3
    """

    by: Sequence[str] | Mapping[str, float] = ()
    fusion: bool = True
    graph: bool = True
    copies: bool = True

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`."""
        if candidates is not None and not len(candidates):
            return Ranking(candidates, np.zeros(0), {})
        return self._chain(query, snapshot).rank(query, snapshot, candidates, k)

    def _chain(self, query: Query, snapshot: Snapshot) -> Ranker:
        chosen = resolve(self.by, snapshot.descriptors) if self.by else {}
        if chosen and query.sought is not None:
            raise InputError("a search inside pictures goes by their parts; leave out `by`")
        if chosen and not query.likes and not query.hints.keys() & chosen.keys():
            raise InputError("words go by meaning and a colour by colour; leave out `by`")
        if len(chosen) == 1 and query.hints.keys() <= chosen.keys() and query.without is None:
            return Plain(*chosen)
        ranker = self._subject(query)
        by_colour = "palette" in query.hints and len(query.likes) + len(query.hints) > 1
        if by_colour or query.without is not None:
            ranker = Narrowed(ranker, by_colour)
        if self.by or query.hints or query.without is not None:
            return _Bounded(ranker)
        return CopiesFirst(_Bounded(ranker), verify=self.copies)

    def _subject(self, query: Query) -> Ranker:
        if query.sought is not None:
            return Inside()
        if not query.likes:
            return Words(self.graph) if "meaning" in query.hints else Colour()
        walk = Diffusion(self.by, self.fusion, self.graph)
        return walk if self.by else Sketched(Refined(walk, self.fusion, self.graph))


@dataclass(frozen=True)
class _Bounded:
    """Maps scores to below those of verified copies."""

    rest: Ranker

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        ranking = self.rest.rank(query, snapshot, candidates, k)
        shares = logistic((ranking.scores - _MIDDLE_SCORE) / _SCORE_UNIT)
        return ranking._replace(scores=LEAST_COPY_SCORE * shares)
