"""A stage in which a colour, or words to keep away from, choose among another ranker's hits."""

from dataclasses import dataclass, replace

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.ranking.colours import ENOUGH, amount_in_words, shares_of
from lookalike.ranking.confidence import dealt_by_place, logistic, words_log_odds
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import GOOD_MATCH, Note, Ranker, Ranking, best_first
from lookalike.ranking.snapshot import Snapshot

_POOL = 1000
"""How many hits are chosen among. The others follow in their own order."""
_SUBJECT, _SUBJECT_EDGE = 0.55, 0.04
"""A hit shows the subject if its score is this share of the way from the pool's poorest quarter
to its best; and the share over which the odds of that change by a factor of e."""
_LEAST_KEPT = 0.1
"""What a hit keeps of its standing if it lacks the colour, or shows what it should not."""
_TIE_BREAK = 0.5
"""What that whole way counts, beside the logarithms of the shares that a hit keeps."""
_PER_DEVIATION = 2.0
"""The log odds of showing the unwanted thing, for each standard deviation among the subject."""


@dataclass(frozen=True)
class Narrowed:
    """Pictures of the subject stay ahead of all others; among them, the preferences decide.

    Attributes:
        subject: The ranker of the rest of the query.
        by_colour: Whether the query's colour is a preference, and not the subject itself.
    """

    subject: Ranker
    by_colour: bool

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`."""
        colour = query.colour if self.by_colour else None
        hints = {name: x for name, x in query.hints.items() if not (colour and name == "palette")}
        depth = None if k is None else max(k, _POOL)
        ranking = self.subject.rank(replace(query, hints=hints), snapshot, candidates, depth)
        pool, scores = ranking.rows[:_POOL], ranking.scores.astype(float)
        notes = [ranking.note(row) for row in pool.tolist()]
        sure = np.array([note.confidence or 0 for note in notes])
        poor = np.quantile(scores[:_POOL], 0.25)
        way = (scores - poor) / (scores[0] - poor + 1e-9)
        log_odds = (way[:_POOL] - _SUBJECT) / _SUBJECT_EDGE
        is_subject = np.where(sure >= GOOD_MATCH, 1, logistic(log_odds))
        kept, weights = np.ones(len(pool)), dict(ranking.weights)
        shares: Floats = np.zeros(len(pool), np.float32)
        if colour is not None:
            shares = shares_of(colour, snapshot, pool)
            kept *= np.interp(shares / (shares + ENOUGH), [0, 1], [_LEAST_KEPT, 1])
            sure *= np.minimum(1, shares / ENOUGH)
            weights["palette"] = weights.get("palette", 0) + sum(weights.values())
        if query.without is not None:
            relative, absolute = _unwanted(query.without, snapshot, pool, is_subject)
            kept *= np.interp(relative, [0, 1], [1, _LEAST_KEPT])
            sure *= 1 - absolute
        scores = _TIE_BREAK * (way - 1) + 3 * np.log(_LEAST_KEPT**2)
        scores[:_POOL] += np.log(np.maximum(is_subject, _LEAST_KEPT**4) * kept / _LEAST_KEPT**6)
        dealt = dict(zip(pool.tolist(), dealt_by_place(sure, scores[:_POOL]).tolist(), strict=True))
        places = {row: place for place, row in enumerate(pool.tolist())}

        def note(row: int) -> Note:
            own = notes[places[row]] if row in places else ranking.note(row)
            if own.reason and colour is not None and row in places:
                amount = amount_in_words(shares[places[row]]).lower()
                own = own._replace(reason=f"{own.reason}; {amount} in this colour")
            return own if own.confidence is None else own._replace(confidence=dealt.get(row, 0.0))

        return best_first(snapshot, ranking.rows, scores, weights, k)._replace(note=note)


def _unwanted(
    words: Floats, snapshot: Snapshot, rows: Rows, is_subject: Floats
) -> tuple[Floats, Floats]:
    """The chance that each row shows the words: beside the subject's other pictures, and at all.

    A thing in the background gives a low cosine, so only the comparison finds it.
    """
    cosines = snapshot.vectors["meaning"][rows] @ words
    weights = is_subject + 1e-9
    apart = cosines - np.average(cosines, weights=weights)
    deviation = np.sqrt(np.average(apart**2, weights=weights)) + 1e-6
    relative = logistic(_PER_DEVIATION * apart / deviation)
    if snapshot.calibration is None:
        return relative, np.zeros(len(rows))
    absolute = logistic(words_log_odds(cosines, "", snapshot))
    return np.maximum(relative, absolute), absolute
