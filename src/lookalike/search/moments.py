"""A stage that ranks a film by its best moment, and a document by its best page."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lookalike.arrays import Floats, Mask, Rows
from lookalike.catalogue.view import View
from lookalike.indexing.films_pass import moment_descriptors
from lookalike.ranking.confidence import confidence_alone
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import Note, Ranker, Ranking
from lookalike.ranking.snapshot import Snapshot
from lookalike.search.lifting import LEAST_DEPTH, lifted
from lookalike.store.moments import Moments

_BESIDE_MEANING = 0.35  # The weight of each other descriptor.
_LEAST_DISTANCE = 1e-4


class _Table(NamedTuple):
    """All moments of a view: for each its row, its page and time, and its vectors by descriptor."""

    rows: Rows
    positions: list[tuple[int | None, float | None]]
    vectors: Mapping[str, Floats]


@dataclass(frozen=True)
class BestMoments:
    """Puts each film or document behind as many pictures as are nearer than its nearest moment.

    Attributes:
        rest: The ranker of whole pictures, which sees only a film's first frame.
        view: The collection.
    """

    rest: Ranker
    view: View

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`."""
        table = self.view.cached(_table)
        if not len(table.rows):
            return self.rest.rank(query, snapshot, candidates, k)
        ranking = self.rest.rank(query, snapshot, candidates, k and max(k, LEAST_DEPTH))
        # Moments have only some descriptors. A search by others goes by first frames.
        names = [
            name
            for name in table.vectors
            if {name, "meaning"} & set(ranking.weights) and set(query.hints) <= {name}
        ]
        if not names:
            return lifted(ranking, {}, k)
        distances = _distances(query, snapshot, {name: table.vectors[name] for name in names})
        order = distances.argsort(kind="stable")
        if candidates is not None:
            order = order[np.isin(table.rows[order], candidates)]
        order = order[~_shows_unwanted(query, snapshot, table)[order]]
        nearest = order[np.sort(np.unique(table.rows[order], return_index=True)[1])]
        best = dict(zip(table.rows[nearest].tolist(), nearest.tolist(), strict=True))
        ranked = _distances(query, snapshot, {x: snapshot.vectors[x][ranking.rows] for x in names})
        places = np.searchsorted(np.sort(ranked), distances[nearest]).tolist()
        place_of = dict(zip(best, places, strict=True))

        def note(row: int) -> Note:
            if row not in best:
                return ranking.note(row)
            page, time = table.positions[best[row]]
            reason = f"Page {page} is the closest" if time is None else f"Closest at {_clock(time)}"
            # It is as sure as the picture whose place it takes, or as its own moment makes it.
            behind = ranking.rows[min(place_of[row], len(ranking.rows) - 1)]
            sure = ranking.note(int(behind)).confidence
            if sure is not None:
                own = {name: table.vectors[name][best[row]] for name in names}
                sure = max(sure, confidence_alone(query, snapshot, own))
            return Note(sure, reason, page=page, time=time)

        return lifted(ranking, place_of, k)._replace(note=note)


def _table(view: View) -> _Table:
    moments, descriptors = Moments(view.database), moment_descriptors(view.recipe)
    contents = np.array(moments.contents(), int)
    contents = contents[view.row_of(contents) >= 0].tolist()
    found = moments.vectors([x.fingerprint for x in descriptors], contents)
    if not found:
        return _Table(np.zeros(0, int), [], {})
    owners, pages, times, *values = zip(*found, strict=True)
    vectors = {x.name: x.parse(each) for x, each in zip(descriptors, values, strict=True)}
    return _Table(view.row_of(np.array(owners)), list(zip(pages, times, strict=True)), vectors)


def _distances(query: Query, snapshot: Snapshot, vectors: Mapping[str, Floats]) -> Floats:
    """From the query to each of some vectors, as a weighted sum of log distances.

    On a log scale, a descriptor that finds a frame all but identical outweighs the others.
    """
    parts = []
    for name, matrix in vectors.items():
        targets, shares = replace(query, without=None).targets(name)
        logs = np.log(np.maximum(snapshot.between(name, targets, matrix), _LEAST_DISTANCE))
        parts.append(shares @ logs * (1 if name == "meaning" else _BESIDE_MEANING))
    return np.asarray(np.sum(parts, axis=0))


def _shows_unwanted(query: Query, snapshot: Snapshot, table: _Table) -> Mask:
    """Which moments are good matches for the words that a hit must be without."""
    if query.without is None or snapshot.calibration is None:
        return np.zeros(len(table.rows), bool)
    return np.asarray(table.vectors["meaning"] @ query.without >= snapshot.calibration.words)


def _clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
