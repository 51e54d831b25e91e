"""A fusion of rankers, which is itself a ranker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lookalike.arrays import Rows
from lookalike.descriptors.table import resolve
from lookalike.errors import InputError
from lookalike.ranking.normalising import NORMALISATIONS, Normalisation
from lookalike.ranking.plain import Plain
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import Ranker, Ranking, best_first
from lookalike.ranking.rules import RULES
from lookalike.ranking.snapshot import Snapshot


@dataclass(frozen=True)
class Fusion:
    """Fuse the scores of several rankers by one of the classic rules.

    Attributes:
        rule: `combsum`, `combmnz`, `combmin`, `combmax`, `borda`, `rrf` or `weighted`.
        by: Families or descriptors, perhaps with weights. By default, those that `auto` weighs.
        normalise: How scores are put on one scale first: `min-max`, `z-score` or `rank`.
        rankers: Any rankers to fuse, instead of `by`.

    Raises:
        InputError: If there is no such rule or normalisation.

    Example:
        >>> both = Fusion("rrf", rankers=[Plain("palette"), Plain("outline")])
        >>> len(photos.search("cropped.jpg", k=4, method=both))
        4
    """

    rule: str = "combsum"
    by: Sequence[str] | Mapping[str, float] = ()
    normalise: Normalisation = "min-max"
    rankers: Sequence[Ranker] = ()

    def __post_init__(self) -> None:
        if self.rule not in RULES or self.normalise not in NORMALISATIONS:
            raise InputError(
                f"the rules are {', '.join(RULES)}; normalise is one of {', '.join(NORMALISATIONS)}"
            )

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`."""
        rows = snapshot.live if candidates is None else np.sort(candidates)
        rankers, weights = self._members(snapshot)
        rankings = [ranker.rank(query, snapshot, rows) for ranker in rankers]
        scores = np.stack([ranking.scores[ranking.rows.argsort()] for ranking in rankings])
        fused = RULES[self.rule](NORMALISATIONS[self.normalise](scores), np.array(weights))
        counted: dict[str, float] = {}
        for ranking, weight in zip(rankings, weights, strict=True):
            for name, share in ranking.weights.items():
                counted[name] = counted.get(name, 0) + weight * share
        return best_first(snapshot, rows, fused, counted, k)

    def _members(self, snapshot: Snapshot) -> tuple[Sequence[Ranker], list[float]]:
        if self.rankers:
            return self.rankers, [1.0] * len(self.rankers)
        chosen = resolve(self.by or snapshot.automatic, snapshot.descriptors)
        weighted = self.rule == "weighted" or isinstance(self.by, Mapping)
        return [Plain(name) for name in chosen], [w if weighted else 1.0 for w in chosen.values()]
