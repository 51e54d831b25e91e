"""Propose a few partners for each picture, and verify each pair once."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from lookalike.arrays import Floats
from lookalike.catalogue.view import View
from lookalike.copies.coincidence import may_hold_one_motif
from lookalike.copies.match import Match
from lookalike.copies.prints import Print
from lookalike.copies.verify import verify
from lookalike.cores import usable_cores
from lookalike.derived.postings import most_voted
from lookalike.duplicates.clustering import Tie
from lookalike.indexing.update import Progress

_MISSES_BY_MEASURE, _MISSES_BY_VOTES, _MISSES_BY_RIVALS = 5, 3, 5
_LOOKS = ("outline", "edges", "palette")
_MOST_VOTED, _POSTINGS = 40, 25_000
_BLOCK = 64

Pair = tuple[int, int]


class Link(NamedTuple):
    """A match without its pictures, which would not fit in memory for a whole collection."""

    matrix: Floats
    closeness: float
    overlaid: int
    blur: float
    tie: Tie

    def between(self, first: Print, second: Print) -> Match:
        return Match(first, second, self.matrix, self.closeness, self.overlaid, self.blur)


class Pairing:
    """Finds verified pairs among `rows`; with `sides`, only those from one side to the other."""

    def __init__(
        self, view: View, rows: Collection[int], sides: Mapping[int, set[bool]] | None
    ) -> None:
        self._view, self._rows, self._sides = view, rows, sides
        self._verdicts = view.cached(_verdicts)

    def links(self, progress: Progress) -> dict[Pair, Link]:
        rows, links = list(self._rows), dict[Pair, Link]()
        blocks = [rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK)]
        pool = ThreadPoolExecutor(min(4, usable_cores()))
        try:
            for number, found in enumerate(pool.map(self._links_of, blocks), 1):
                links |= found
                progress(min(number * _BLOCK, len(rows)), len(rows))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return links

    def _links_of(self, block: Sequence[int]) -> dict[Pair, Link]:
        prints, found = self._view.prints(block), dict[Pair, Link]()
        for row in list(prints):
            found |= self._partners(row, prints)
        for (first, second), link in list(found.items()):
            # A crop that fits one picture may fit one of its look-alikes better.
            if link.tie.first_shows_more != link.tie.second_shows_more:
                holder, part = (first, second) if link.tie.first_shows_more else (second, first)
                rivals = self._view.neighbours(holder, "outline")
                found |= self._walk(part, rivals, _MISSES_BY_RIVALS, prints, thorough=True)
        return found

    def _partners(self, row: int, prints: dict[int, Print]) -> dict[Pair, Link]:
        view = self._view
        voted = most_voted(prints[row].enriched().both_ways, view.postings, _MOST_VOTED, _POSTINGS)
        found = self._walk(row, view.neighbours(row), _MISSES_BY_MEASURE, prints)
        for name in _LOOKS:
            found |= self._walk(row, view.neighbours(row, name), 1, prints)
        return found | self._walk(row, voted.tolist(), _MISSES_BY_VOTES, prints)

    def _walk(
        self,
        row: int,
        candidates: Iterable[int],
        misses: int,
        prints: dict[int, Print],
        thorough: bool = False,
    ) -> dict[Pair, Link]:
        """Verify candidates in turn, until `misses` of them were no copies."""
        order, sides, found = self._view.snapshot.order, self._sides, {}
        for other in candidates:
            if (
                other == row
                or other not in self._rows
                or (sides and len(sides[row] | sides[other]) < 2)
            ):
                continue
            pair = (row, other) if order[row] < order[other] else (other, row)
            if link := self._link(pair, thorough, prints):
                found[pair] = link
            elif not (misses := misses - 1):
                break
        return found

    def _link(self, pair: Pair, thorough: bool, prints: dict[int, Print]) -> Link | None:
        """The verdict depends on the arguments alone, so that threads cannot change the outcome."""
        if link := self._verdicts.get((pair, False)):
            return link
        if (pair, thorough) not in self._verdicts:
            if missing := [row for row in pair if row not in prints]:
                prints |= self._view.prints(missing)
            is_first = any(self._view.neighbours(a)[:1] == [b] for a, b in (pair, pair[::-1]))
            both = [prints[row] for row in pair if row in prints]
            match = verify(both[0], both[1], thorough or is_first) if len(both) == 2 else None
            self._verdicts[pair, thorough] = _linked(match) if match else None
        return self._verdicts[pair, thorough]


def _verdicts(view: View) -> dict[tuple[Pair, bool], Link | None]:
    return {}


def _linked(match: Match) -> Link | None:
    if may_hold_one_motif(match):
        return None
    tie = Tie(match.rank, match.reversed().second_shows_more, match.second_shows_more)
    return Link(match.matrix, match.closeness, match.overlaid, match.blur, tie)
