"""The last stage of `auto`: shortlist what might be a copy of an example, and verify it."""

import numpy as np

from lookalike.arrays import Mask, Rows
from lookalike.catalogue.view import View
from lookalike.copies.exposures import are_two_shots
from lookalike.copies.verdict import SEARCH_THRESHOLD, Verdict
from lookalike.copies.verify import Depth, compare_previews
from lookalike.ranking.lists import NEIGHBOURS
from lookalike.ranking.query import Example, Query
from lookalike.ranking.shortlist import shortlist as nearest_rows
from lookalike.ranking.steering import stacked
from lookalike.search.examples import Resolved
from lookalike.search.originals import at_hand
from lookalike.search.shortlist import FOR_A_SEARCH, Neighbours, shortlist
from lookalike.search.verifying import Question, confirm

_MOST_COPIES = 200


class CopyFinder:
    """Finds the copies of one example when a ranker asks, as `Example.find_copies`.

    Attributes:
        matches: By row, the verdicts on all that have been found so far.
    """

    def __init__(self, resolved: Resolved, view: View) -> None:
        self._resolved, self._view = resolved, view
        self._answers: dict[bytes | None, dict[int, float]] = {}
        self.matches: dict[int, Verdict] = {}

    def __call__(self, candidates: Rows | None) -> dict[int, float]:
        """The strength of each copy among `candidates`, by row."""
        key = None if candidates is None else candidates.tobytes()
        if key not in self._answers:
            found = self._find(candidates)
            self.matches |= found
            self._answers[key] = {row: verdict.closeness for row, verdict in found.items()}
        return self._answers[key]

    def _find(self, candidates: Rows | None) -> dict[int, Verdict]:
        resolved, view = self._resolved, self._view
        allowed = np.zeros(len(view.snapshot.alive), bool)
        allowed[view.snapshot.live if candidates is None else candidates] = True
        allowed[list(resolved.example.identical)] = False
        found = _copies(resolved, view, allowed.copy())
        return found | _copies(resolved.export, view, allowed) if resolved.export else found


def _copies(resolved: Resolved, view: View, untried: Mask) -> dict[int, Verdict]:
    own = resolved.thumbnail().enriched()
    pool = _nearest(resolved.example, view, untried)
    batch = shortlist(view, own, _measured(resolved.example, view, pool), untried, FOR_A_SEARCH)
    found: dict[int, Verdict] = {}
    while batch:
        untried[list(batch)] = False
        others, guesses = view.thumbnails(list(batch)), {}
        for row, other in others.items():
            if guess := compare_previews(own, other, batch[row]):
                guesses[row] = guess
        new = {
            row: verdict
            for row, verdict in _confirmed(resolved, view, guesses).items()
            if verdict.score >= SEARCH_THRESHOLD
            and (verdict.is_confirmed or not are_two_shots(own.facts, others[row].facts))
        }
        found |= new
        # A picture with many copies fills its shortlist with them, so go on while they come.
        more = min(2 * len(new), _MOST_COPIES - len(found))
        batch = dict.fromkeys(pool[untried[pool]][: max(0, more)].tolist(), Depth.QUICK)
    return found


def _confirmed(resolved: Resolved, view: View, guesses: dict[int, Verdict]) -> dict[int, Verdict]:
    """By the files where both are at hand. Elsewhere the previews have the last word."""
    if not guesses or (own := resolved.at_hand()) is None:
        return guesses
    questions = {
        row: Question(own, other, guesses[row])
        for row, files in zip(guesses, view.files_of(list(guesses)), strict=True)
        if (other := at_hand(files))
    }
    answers = zip(questions, confirm(view, list(questions.values())), strict=True)
    return guesses | {row: verdict for row, verdict in answers if verdict}


def _nearest(example: Example, view: View, allowed: Mask) -> Rows:
    """By the base descriptors, before any graph."""
    base = dict.fromkeys(view.snapshot.base, 1.0)
    pool = nearest_rows(Query([example]), view.snapshot, base, 5 * _MOST_COPIES)
    return np.asarray(pool[allowed[pool]])


def _measured(example: Example, view: View, pool: Rows) -> Neighbours:
    snapshot, rows = view.snapshot, pool[: 2 * NEIGHBOURS]
    vectors = stacked([example], snapshot.automatic)
    distances = [snapshot.distances(name, vectors[name], rows)[0] for name in snapshot.automatic]
    return Neighbours(rows, np.column_stack(distances))
