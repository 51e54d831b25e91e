"""Rank by how much of one colour a picture holds."""

from dataclasses import dataclass

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.descriptors.colour_shares import RGB, colour_shares
from lookalike.errors import InputError
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import Note, Ranking, best_first
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.steering import aversion

ENOUGH = 0.12
"""The share of a picture from which it counts as having a colour."""

_BLOCK = 16384
_AMOUNTS = ((0.5, "Mostly"), (0.25, "Largely"), (ENOUGH, "Partly"), (0.0, "Hardly"))


@dataclass(frozen=True)
class Colour:
    """Ranks by the share of each picture that has the query's colour. Scores are its logarithm."""

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`."""
        rows = snapshot.live if candidates is None else candidates
        if (colour := query.colour) is None:
            raise InputError("the query holds no example, no words and no colour")
        shares = shares_of(colour, snapshot, rows) + 1e-6
        scores = np.log(shares) - aversion(query, snapshot, rows)
        ranking = best_first(snapshot, rows, scores, {"palette": 1.0}, k)
        counted = dict(zip(ranking.rows.tolist(), np.exp(ranking.scores).tolist(), strict=True))

        def note(row: int) -> Note:
            share = shares_of(colour, snapshot, np.array([row]))[0]
            sure = counted[row] / (counted[row] + ENOUGH)
            return Note(sure, f"{amount_in_words(share)} in this colour")

        return ranking._replace(note=note)


def shares_of(colour: RGB, snapshot: Snapshot, rows: Rows) -> Floats:
    """From 0 to 1, how much of each row has a colour."""
    palettes = snapshot.vectors["palette"]
    blocks = (palettes[rows[i : i + _BLOCK]] for i in range(0, len(rows), _BLOCK))
    return np.concatenate([colour_shares(block, colour) for block in blocks])


def amount_in_words(share: float) -> str:
    """An adverb for a share of a picture."""
    return next(word for least, word in _AMOUNTS if share >= least)
