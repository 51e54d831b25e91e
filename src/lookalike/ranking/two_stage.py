"""Paik et al. 2008: Boolean retrieval from a self-organising map, and its fusion with the rays."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from lookalike.arrays import Array, Floats, Rows
from lookalike.errors import InputError
from lookalike.ranking.maps import map_of
from lookalike.ranking.plain import query_distances
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import Ranking, best_first
from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.som import MapOptions, rings

Ordering = Literal["rays", "rings"]

_MOST_RINGS = 1000  # Far more than the largest map has.


@dataclass(frozen=True)
class _OnTheMap:
    """The options that both rankers share."""

    rings: int = 1
    size: int = MapOptions.size
    seed: int = MapOptions.seed
    cycles: int = MapOptions.cycles
    inhibition: float = MapOptions.inhibition

    def __post_init__(self) -> None:
        if not 0 <= self.rings <= _MOST_RINGS:
            raise InputError(f"rings must be from 0 to {_MOST_RINGS}")

    def rings_of(self, query: Query, snapshot: Snapshot, rows: Rows) -> Array:
        """The ring that each row lies on, around the cell of the nearest example."""
        vectors, shares = query.targets("grey-histogram")
        options = MapOptions(
            size=self.size, seed=self.seed, cycles=self.cycles, inhibition=self.inhibition
        )
        som = map_of(snapshot, options)
        centres = som.place({"grey-histogram": vectors[shares > 0]})
        return np.asarray(rings(som.cells[rows], centres[:, None]).min(0))


@dataclass(frozen=True)
class Som(_OnTheMap):
    """Paik's first stage alone: the pictures in and around the example's cell on a map of tones.

    Retrieved pictures all score 1. The rest follow ring by ring, below 0.

    Attributes:
        rings: The outermost ring of cells that is retrieved: 0, 1 for the paper's 0+1, or 2.
        size: Cells along a side of the map. Zero fits it to the collection.
        seed: The seed of the map's training.
        cycles: How often training sees each picture, up to 12,000 steps in all.
        inhibition: How much of the Mexican hat's negative lobe is applied; 1 is the paper's.
    """

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`."""
        rows = snapshot.live if candidates is None else candidates
        ring = self.rings_of(query, snapshot, rows)
        scores = np.where(ring <= self.rings, 1.0, self.rings - ring)
        return best_first(snapshot, rows, scores, {"grey-histogram": 1.0}, k)


@dataclass(frozen=True)
class TwoStage(_OnTheMap):
    """Paik's fusion: what the map retrieves comes first, and the rays order both parts.

    Attributes:
        rings: The outermost ring of cells that is retrieved: 0, 1 for the paper's 0+1, or 2.
        size: Cells along a side of the map. Zero fits it to the collection.
        seed: The seed of the map's training.
        cycles: How often training sees each picture, up to 12,000 steps in all.
        inhibition: How much of the Mexican hat's negative lobe is applied; 1 is the paper's.
        ordering: `rays` orders all retrieved pictures together, as the paper's text does. `rings`
            puts ring 0 before ring 1, as its Table 4 does.
        fast: The conclusion's form: rays are compared only for what the map retrieves, and the
            rest follow ring by ring.
    """

    ordering: Ordering = "rings"
    fast: bool = False

    def rank(
        self, query: Query, snapshot: Snapshot, candidates: Rows | None = None, k: int | None = None
    ) -> Ranking:
        """See `Ranker.rank`."""
        rows = snapshot.live if candidates is None else candidates
        ring = self.rings_of(query, snapshot, rows)
        compared = ring <= self.rings if self.fast else np.ones(len(rows), bool)
        distances = 1000.0 * ring
        distances[compared] = query_distances(query, snapshot, "rays", rows[compared])
        scores = two_stage_scores(distances, ring, self.rings, self.ordering)
        return best_first(snapshot, rows, scores, {"grey-histogram": 0.5, "rays": 0.5}, k)


def two_stage_scores(distances: Floats, ring: Array, outermost: int, ordering: Ordering) -> Floats:
    """The whole part is the stage, from 0 for not retrieved; the fraction falls with distance."""
    stage = np.maximum(outermost + 1 - ring, 0) if ordering == "rings" else ring <= outermost
    return np.asarray(stage + 0.5 - np.arctan(distances / 16) / np.pi)
