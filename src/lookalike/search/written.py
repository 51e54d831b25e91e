"""A stage that ranks pictures by the words that are written in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import SupportsFloat

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.catalogue.selection import written_in
from lookalike.catalogue.view import View
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import GOOD_MATCH, Note, Ranker, Ranking
from lookalike.ranking.snapshot import Snapshot
from lookalike.search.lifting import LEAST_DEPTH, lifted
from lookalike.search.quoting import quote
from lookalike.store.terms import MOST_TERMS, Likeness, Term, terms_of
from lookalike.store.writing import Writing

_LEAST_LETTERS = 3  # Shorter words are mostly articles and prepositions, in any language.
_CREDIT = {Likeness.EXACT: 1.0, Likeness.LOOSE: 0.8, Likeness.NEAR: 0.7}
_LEAST_COVERAGE = 0.3
"""The share of a query's weight that must be written in a picture for it to be moved up."""
_PAGE_WORDS = 25
"""A picture with this many words is a page. Pages look alike, so only words tell them apart."""
_MOST_HOLDERS = 2000  # Compared by meaning, beyond the number of hits that are asked for.
_SURE, _SURE_OF_A_MENTION = 0.95, 0.55
"""The confidence in a picture with all the words; and the same where other pictures show them."""


@dataclass(frozen=True)
class WrittenWords:
    """Pictures that show what the words say, then those in which they are written, then the rest.

    So "a dog" gives dogs before pages that mention one, and a word that no picture shows gives the
    pages first. Beside an example or a colour, words only steer, and nothing is moved.

    Attributes:
        rest: The ranker by meaning.
        view: The collection.
        required: The terms that a filter has made sure of. They are quoted in the notes.
    """

    rest: Ranker
    view: View
    required: Sequence[Term] = ()

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`."""
        terms = [x for x in terms_of(query.words) if x.letters >= _LEAST_LETTERS][:MOST_TERMS]
        is_alone = not query.likes and list(query.hints) == ["meaning"]
        coverage = self._coverage(terms, query, candidates, k) if terms and is_alone else {}
        depth = max(k, LEAST_DEPTH) if k and coverage else k
        ranking = self.rest.rank(query, snapshot, candidates, depth)
        if coverage:
            coverage = dict(islice(self._plausible(coverage, query, ranking).items(), k))
        shown = self._count_showing(query, ranking) if coverage else 0

        def note(row: int) -> Note:
            if row not in coverage and not self.required:
                return ranking.note(row)
            own = ranking.note(row) if row in ranking.rows else Note()
            quoted = quote(self.view, row, [*self.required, *(terms if row in coverage else ())])
            confidence = own.confidence
            if row in coverage:
                sure = _SURE_OF_A_MENTION if shown else _SURE
                confidence = max(confidence or 0, sure * coverage[row])
            return (quoted or own)._replace(confidence=confidence)

        return lifted(ranking, dict.fromkeys(coverage, shown), k)._replace(note=note)

    def _coverage(
        self, terms: Sequence[Term], query: Query, candidates: Rows | None, k: int | None
    ) -> dict[int, float]:
        """The rows that hold enough of the terms, best first, each with the share that it holds."""
        holders = [self.view.cached(written_in, term) for term in terms]
        rows, owners = np.unique(np.concatenate([x.rows for x in holders]), return_inverse=True)
        if not len(rows):
            return {}
        # A long word says more than a short one, and a rare word more than a common one.
        weights = [
            term.letters / (1 + np.log(max(1, len(found.rows))))
            for term, found in zip(terms, holders, strict=True)
        ]
        credit = np.array([0, *(_CREDIT[likeness] for likeness in sorted(Likeness))])
        gains = [w * credit[x.likenesses] for w, x in zip(weights, holders, strict=True)]
        shares = (np.bincount(owners, np.concatenate(gains)) / sum(weights)).round(6)
        kept = np.flatnonzero(shares >= _LEAST_COVERAGE)
        if candidates is not None:
            kept = kept[np.isin(rows[kept], candidates)]
        kept = kept[np.argsort(-shares[kept], kind="stable")][: k and k + _MOST_HOLDERS]
        kept = kept[np.lexsort((self._distances(query, rows[kept]), -shares[kept]))]
        return dict(zip(rows[kept].tolist(), shares[kept].tolist(), strict=True))

    def _plausible(
        self, coverage: dict[int, float], query: Query, ranking: Ranking
    ) -> dict[int, float]:
        """Any long page holds a word or two of a sentence. Such a row must also fit by meaning."""
        best = self._distances(query, ranking.rows[:LEAST_DEPTH]).min()
        fits = self._distances(query, np.array(list(coverage))) <= self._reach(query, best)
        pairs = zip(coverage.items(), fits, strict=True)
        return {row: share for (row, share), fit in pairs if fit or _SURE * share >= GOOD_MATCH}

    def _count_showing(self, query: Query, ranking: Ranking) -> int:
        """How many of the ranked pictures show what the words say. Zero unless one does so well."""
        first = ranking.rows[:LEAST_DEPTH]
        contents = self.view.contents[first].tolist()
        lengths = Writing(self.view.database).lengths(contents)
        pictures = first[[lengths.get(content, 0) < _PAGE_WORDS for content in contents]]
        if not len(pictures):
            return 0
        distances = self._distances(query, pictures)
        if (ranking.note(int(pictures[distances.argmin()])).confidence or 0) < GOOD_MATCH:
            return 0
        # Poorer pictures of the same thing count too.
        reach = self._reach(query, distances.min())
        return int(np.sum(self._distances(query, ranking.rows) <= reach))

    def _reach(self, query: Query, best: SupportsFloat) -> float:
        """Halfway from the best distance to that of pictures that have nothing to do with it."""
        unrelated = np.percentile(self._distances(query, self.view.snapshot.sample), 75)
        return (float(best) + float(unrelated)) / 2

    def _distances(self, query: Query, rows: Rows) -> Floats:
        if not len(rows):
            return np.zeros(0, np.float32)
        return np.asarray(
            self.view.snapshot.distances("meaning", query.hints["meaning"][None], rows)[0]
        )
