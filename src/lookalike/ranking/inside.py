"""Rank pictures by the part of each that best fits what is sought, and say where that lies."""

from dataclasses import dataclass

import numpy as np

from lookalike.arrays import Floats, Rows
from lookalike.errors import InputError
from lookalike.ranking.confidence import confidence_inside
from lookalike.ranking.neighbours import nearest
from lookalike.ranking.parts import PartTable
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import GOOD_MATCH, Note, Ranking, best_first
from lookalike.ranking.shortlist import SCANNED
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.steering import aversion

_RESCORED = 400
"""The rows that are nearest by signs alone are scored again with the vector's own values."""
_RUNNERS_UP = np.array([0.85, 0.15], np.float32)
"""What a picture's two best parts count. A true match often covers both; a chance one does not."""
_SAME_THING = 0.55
"""A part that touches the best one, and has this share of its cosine, joins the region."""
_TOUCHING = 12
"""How far apart touching boxes may be, in 255ths of a side."""
_SCORE_PER_COSINE = 20
_PLACES = (
    ("upper left", "at the top", "upper right"),
    ("on the left", "in the middle", "on the right"),
    ("lower left", "at the bottom", "lower right"),
)


@dataclass(frozen=True)
class Inside:
    """Finds the pictures that contain `Query.sought`. Scores are 0 at best."""

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`."""
        parts, sought = snapshot.parts, query.sought
        if parts is None or sought is None:
            raise InputError("this collection has no parts to look inside")
        allowed = snapshot.live if candidates is None else candidates
        rows = _shortlist(parts, sought, snapshot, allowed)
        cosines = np.stack([parts.cosines(vector, rows) for vector in sought])
        best = -np.sort(-cosines, axis=-1)[..., : len(_RUNNERS_UP)]
        fits = np.average(best, -1, _RUNNERS_UP[: best.shape[-1]]).mean(0)
        fits -= aversion(query, snapshot, rows) * fits.std()
        places = {row: place for place, row in enumerate(rows.tolist())}
        confidences = confidence_inside(fits, query)

        def note(row: int) -> Note:
            if (place := places.get(row)) is None:
                return Note(0.0, "No part of it comes close")
            own = cosines[:, place]
            box = _region(own[own.max(1).argmax()], parts.boxes[row])
            confidence = float(confidences[place])
            claim = (
                "Contains it" if confidence >= GOOD_MATCH else "The closest part is only a guess"
            )
            return Note(confidence, f"{claim}, {_in_words(box)}", box)

        scores = _SCORE_PER_COSINE * (fits - fits.max())
        if len(rows) < len(allowed) and (k is None or k > len(rows)):
            rest = np.setdiff1d(allowed, rows)
            apart = np.mean([parts.scan(vector, rest) for vector in sought], 0)
            rows = np.concatenate([rows, rest])
            scores = np.concatenate([scores, scores.min() - (1 + apart) / sought.shape[1]])
        return best_first(snapshot, rows, scores, {"meaning": 1.0}, k)._replace(note=note)


def _shortlist(parts: PartTable, sought: Floats, snapshot: Snapshot, allowed: Rows) -> Rows:
    found = []
    for vector in sought:
        rows, apart = allowed[:0], allowed[:0]
        if parts.propose and len(allowed) > SCANNED:
            rows, apart = parts.look_up(vector)
            is_allowed = (
                snapshot.alive[rows] if allowed is snapshot.live else np.isin(rows, allowed)
            )
            rows, apart = rows[is_allowed], apart[is_allowed]
        if len(rows) < _RESCORED:
            rows, apart = allowed, parts.scan(vector, allowed)
        # The fraction breaks ties by content, as every ranker does.
        found.append(rows[nearest(apart + snapshot.order[rows] / 2.0**64, _RESCORED)])
    return np.unique(np.concatenate(found))


def _region(cosines: Floats, boxes: Rows) -> tuple[float, float, float, float]:
    """The box around the best part and those beside it that fit nearly as well."""
    boxes = boxes.astype(int)
    fitting, box = boxes[cosines >= _SAME_THING * cosines.max()], boxes[cosines.argmax()]
    gaps = np.maximum(fitting[:, :2] - box[2:], box[:2] - fitting[:, 2:]).max(1)
    joined = np.vstack([box, fitting[gaps <= _TOUCHING]]) / 255
    (left, top), (right, bottom) = joined[:, :2].min(0).tolist(), joined[:, 2:].max(0).tolist()
    return left, top, right, bottom


def _in_words(box: tuple[float, float, float, float]) -> str:
    left, top, right, bottom = box
    column, line = (min(2, int(1.5 * total)) for total in (left + right, top + bottom))
    return _PLACES[line][column]
