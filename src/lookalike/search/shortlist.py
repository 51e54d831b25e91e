"""Choose the few pictures that one is compared with, from stored evidence alone.

Searches, `duplicates` and `--against` all choose here, and differ only in their `Effort`.
"""

from typing import NamedTuple

import numpy as np

from lookalike.arrays import Floats, Mask, Rows
from lookalike.catalogue.view import View
from lookalike.copies.thumbnail import Thumbnail
from lookalike.copies.verify import Depth
from lookalike.derived.postings import most_voted
from lookalike.ranking.neighbours import SOFTENING

_MOST_VOTED = 40


class Effort(NamedTuple):
    """How much to try.

    Attributes:
        nearest: How many of the nearest are taken in any case.
        at_most: How many are taken for standing out, and how many for their votes.
        standing_out: A neighbour stands out if its distance is at most this share of the usual
            neighbour's, in the mean of the two descriptors by which it is closest.
        least_votes: What shared keypoints must amount to.
        postings: How many entries of the keypoint index may be read for near misses.
        depth: How hard each is tried.
        thorough: How many of the nearest, and of those that stand out, are tried hardest.
    """

    nearest: int
    at_most: int
    standing_out: float
    least_votes: float
    postings: int = 0
    depth: Depth = Depth.QUICK
    thorough: int = 0


FOR_EVERY_PICTURE = Effort(0, 2, 0.4, 1.0, depth=Depth.FOR_A_GROUP)
"""Most pictures have no copy, and are compared with nothing."""
FOR_A_PICTURE_WITH_COPIES = FOR_EVERY_PICTURE._replace(nearest=3, at_most=4)
"""Among many copies of one picture, none stands out."""
FOR_A_SEARCH = Effort(2, 4, 0.7, 0.5, postings=100_000, thorough=2)


class Neighbours(NamedTuple):
    """A picture's nearest rows, and their distances: a column for each automatic descriptor."""

    rows: Rows
    distances: Floats

    @staticmethod
    def of(view: View, row: int) -> Neighbours:
        """From the stored lists."""
        if (lists := view.snapshot.lists) is None:
            return Neighbours(np.zeros(0, int), np.zeros((0, 1), np.float32))
        rows, distances = (x[lists.latest[row]] for x in (lists.neighbours, lists.distances))
        return Neighbours(rows[rows >= 0], distances[rows >= 0])


def shortlist(
    view: View, own: Thumbnail, near: Neighbours, allowed: Mask, effort: Effort
) -> dict[int, Depth]:
    """The rows that may hold a copy of a picture, and how hard each is to be tried.

    Args:
        view: The collection.
        own: The picture.
        near: Its neighbours.
        allowed: The rows that may be chosen, which its own is not among.
        effort: How much to try.
    """
    voted, votes = most_voted(own.both_ways, view.postings, _MOST_VOTED, effort.postings)
    by_votes = voted[allowed[voted] & (votes >= effort.least_votes)][: effort.at_most].tolist()
    nearest = near.rows[allowed[near.rows]][: effort.nearest].tolist()
    outstanding = _outstanding(near, allowed, effort.standing_out)[: effort.at_most].tolist()
    likeliest = [*nearest[: effort.thorough], *outstanding[: effort.thorough]]
    chosen = dict.fromkeys([*by_votes, *outstanding, *nearest], effort.depth)
    return chosen | dict.fromkeys(likeliest, Depth.THOROUGH)


def _outstanding(near: Neighbours, allowed: Mask, share: float) -> Rows:
    """The neighbours that stand out, the clearest first."""
    if not len(near.rows):
        return near.rows
    distances = near.distances.astype(np.float32) + SOFTENING
    usual = np.partition(distances, len(distances) // 2, axis=0)[len(distances) // 2]
    ratios = np.sort(distances / usual, axis=1)
    shares = np.sqrt(ratios[:, 0] * ratios[:, min(1, len(usual) - 1)])
    order = shares.argsort(kind="stable")
    return np.asarray(near.rows[order][(shares[order] <= share) & allowed[near.rows[order]]])
