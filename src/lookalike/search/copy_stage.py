"""The last stage of `auto`: shortlist what might be a copy of an example, and verify it."""

import numpy as np

from lookalike.arrays import Mask, Rows
from lookalike.catalogue.view import View
from lookalike.copies.match import Match
from lookalike.copies.prints import Print
from lookalike.copies.verify import verify
from lookalike.derived.postings import most_voted
from lookalike.ranking.auto import shortlist
from lookalike.ranking.neighbours import measured, nearest
from lookalike.ranking.query import Example, Query
from lookalike.ranking.steering import stacked
from lookalike.search.examples import Resolved

_BY_MEASURE, _BY_VOTES, _BY_LOOKS, _THOROUGH = 20, 10, 3, 12
_POOL = 1000
_MOST_COPIES = 200


class CopyFinder:
    """Finds the copies of one example when a ranker asks, as `Example.find_copies`.

    Attributes:
        matches: By row, all that have been found so far.
    """

    def __init__(self, resolved: Resolved, view: View) -> None:
        self._resolved, self._view = resolved, view
        self._answers: dict[bytes | None, dict[int, float]] = {}
        self.matches: dict[int, Match] = {}

    def __call__(self, candidates: Rows | None) -> dict[int, float]:
        """The strength of each copy among `candidates`, by row."""
        key = None if candidates is None else candidates.tobytes()
        if key not in self._answers:
            found = self._find(candidates)
            self.matches |= found
            self._answers[key] = {row: match.rank for row, match in found.items()}
        return self._answers[key]

    def _find(self, candidates: Rows | None) -> dict[int, Match]:
        resolved, view = self._resolved, self._view
        allowed = np.zeros(len(view.snapshot.alive), bool)
        allowed[view.snapshot.live if candidates is None else candidates] = True
        allowed[list(resolved.example.identical)] = False
        found = _verified(resolved, view, allowed)
        return found | _verified(resolved.export, view, allowed) if resolved.export else found


def _verified(resolved: Resolved, view: View, allowed: Mask) -> dict[int, Match]:
    own = resolved.print().enriched()
    pool, others = _candidates(resolved.example, own, view, allowed)
    likely, seen = {*pool[:_THOROUGH], *others[:2], *others[-2 * _BY_LOOKS :]}, set[int]()
    found: dict[int, Match] = {}
    batch, pool = [*pool[:_BY_MEASURE], *others], pool[_BY_MEASURE:]
    # A picture with many copies fills its shortlist with them, so go on while they keep coming.
    while batch := [row for row in dict.fromkeys(batch) if row not in seen]:
        seen.update(batch)
        matches = {
            row: verify(own, other, row in likely) for row, other in view.prints(batch).items()
        }
        new = {row: match for row, match in matches.items() if match}
        found |= new
        if len(new) < len(batch) / 4 or len(found) >= _MOST_COPIES:
            break
        batch, pool = pool[:_BY_MEASURE], pool[_BY_MEASURE:]
    return found


def _candidates(
    example: Example, own: Print, view: View, allowed: Mask
) -> tuple[list[int], list[int]]:
    """The nearest by the measure, before any graph; and by keypoints, shape and colour."""
    snapshot = view.snapshot
    pool = shortlist(Query([example]), snapshot, dict.fromkeys(snapshot.base, 1.0), _POOL)
    pool = pool[allowed[pool]]
    voted = most_voted(own.both_ways, view.postings, 4 * _BY_VOTES)
    others = voted[allowed[voted]][:_BY_VOTES].tolist()
    for name in ("outline", "palette") if len(pool) else ():
        remote = measured(snapshot, {name: 1.0}, stacked([example], [name]), pool)[0]
        others += pool[nearest(remote, _BY_LOOKS)].tolist()
    return pool.tolist(), others
