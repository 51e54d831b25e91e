"""Find the pairs of pictures whose previews fit, and ask the files about any pair."""

import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from lookalike.arrays import Mask
from lookalike.catalogue.view import View
from lookalike.copies.verdict import Verdict
from lookalike.copies.verify import Depth, compare_many
from lookalike.duplicates.twins import Twins
from lookalike.indexing.update import Progress
from lookalike.pictures.pool import run_in_worker
from lookalike.search.originals import AtHand
from lookalike.search.shortlist import Effort, Neighbours, shortlist
from lookalike.search.verifying import Question, confirm, in_parallel, verdicts_of
from lookalike.store.verdicts import Pair, Shortlist

_ROWS_AT_ONCE = 512
"""What is found for so many pictures is committed together."""
_PAIRS_A_CALL = 24
_NEIGHBOURS_CHECKED = 5
"""A picture's shortlist is made again when any of this many of its nearest has changed."""


class Pairing:
    """Compares the pictures of one collection, and keeps what it finds in the store.

    Attributes:
        twins: The pictures, by row.
        partners: For each row, the rows whose previews may be copies of it.
    """

    def __init__(self, view: View, twins: Twins) -> None:
        self._view, self._store, self.twins = view, verdicts_of(view), twins
        self._guesses: dict[Pair, Verdict] = {}
        self._depths: dict[Pair, int] = {}
        self._verdicts: dict[Pair, Verdict | None] = {}
        self._row_of = {files[0].content: row for row, files in twins.items()}
        # The index knows every content of a set of twins, and any of them stands for the first.
        self._first_twin = np.full(len(view.snapshot.alive), -1)
        rows = dict(zip(view.contents.tolist(), range(len(view.contents)), strict=True))
        for row, files in twins.items():
            self._first_twin[[rows[file.content] for file in files]] = row
        self.partners: dict[int, set[int]] = {}

    def propose(
        self,
        rows: Sequence[int],
        among: Collection[int],
        effort: Effort,
        progress: Progress,
        purpose: str = "",
    ) -> None:
        """Compare the previews of each of `rows` with those of its shortlist, and add partners.

        Args:
            rows: The pictures to find partners for.
            among: The pictures that may be partners.
            effort: How much to try.
            progress: Called with the rows done and the rows to do.
            purpose: Tells the shortlists of one choice of `among` from those of another.
        """
        view = self._view
        task = zlib.crc32(ascii((view.roots, view.recipe.keypoints, effort, purpose)).encode())
        held, allowed = self._store.shortlists(task), np.isin(self._first_twin, list(among))
        checksums = {row: self._checksum(row, allowed) for row in rows}
        known = {}
        for row in rows:
            checksum, others = held.get(self._content(row), (None, []))
            if checksum == checksums[row] and all(x in self._row_of for x, _ in others):
                known[row] = {self._row_of[other]: Depth(depth) for other, depth in others}
        self._add_partners(known)
        new = [row for row in rows if row not in known]
        for start in range(0, len(new), _ROWS_AT_ONCE):
            progress(len(known) + start, len(rows))
            chosen = self._shortlists(new[start : start + _ROWS_AT_ONCE], allowed, effort)
            self._add_partners(chosen)
            shortlists = {
                self._content(row): Shortlist(
                    checksums[row], [(self._content(x), depth) for x, depth in others.items()]
                )
                for row, others in chosen.items()
            }
            self._store.put_shortlists(task, shortlists)
        progress(len(rows), len(rows))

    def guess(self, first: int, second: int) -> Verdict | None:
        """The verdict on two previews that were compared."""
        return self._oriented(self._guesses, first, second)

    def verdict(self, first: int, second: int) -> Verdict | None:
        """The verdict on two files that `confirm` was asked about."""
        return self._oriented(self._verdicts, first, second)

    def confirm(self, pairs: Iterable[Pair]) -> None:
        """Read the files of the pairs whose previews may be copies, unless that was done before."""
        new = [
            x for x in dict.fromkeys(self._ordered(*x) for x in pairs) if x not in self._verdicts
        ]
        if not new:
            return
        self._compare(new, Depth.THOROUGH)
        self._verdicts |= dict.fromkeys(new)
        files = {row: AtHand.of(self.twins[row][0]) for pair in new for row in pair}
        questions = {
            (first, second): Question(files[first], files[second], guess)
            for first, second in new
            if (guess := self._guesses.get((first, second)))
        }
        answers = confirm(self._view, list(questions.values()), trace=True)
        self._verdicts |= zip(questions, answers, strict=True)

    def _shortlists(
        self, rows: Sequence[int], allowed: Mask, effort: Effort
    ) -> dict[int, dict[int, Depth]]:
        chosen = {}
        for row, own in self._view.thumbnails(rows).items():
            was_allowed, allowed[row] = allowed[row], False
            near = Neighbours.of(self._view, row)
            others = shortlist(self._view, own, near, allowed, effort)
            allowed[row] = was_allowed
            chosen[row] = {int(self._first_twin[x]): others[x] for x in others}
            chosen[row].pop(row, None)
        return chosen

    def _add_partners(self, shortlists: Mapping[int, Mapping[int, Depth]]) -> None:
        depths = [
            (self._ordered(row, other), depth)
            for row, others in shortlists.items()
            for other, depth in others.items()
        ]
        for depth in reversed(Depth):
            self._compare([pair for pair, own in depths if own == depth], depth)
        for first, second in (pair for pair, _ in depths if pair in self._guesses):
            self.partners.setdefault(first, set()).add(second)
            self.partners.setdefault(second, set()).add(first)

    def _compare(self, pairs: Iterable[Pair], depth: Depth) -> None:
        """Compare previews, unless they are known to fit, or were tried as hard before."""
        keys = {
            self._contents(pair): pair
            for pair in pairs
            if pair not in self._guesses and self._depths.get(pair, -1) < depth
        }
        held = self._store.get(depth.name, keys) if keys else {}
        self._guesses |= {keys[key]: Verdict.from_text(text) for key, text in held.items() if text}
        new = [pair for key, pair in keys.items() if key not in held]
        calls = [new[start : start + _PAIRS_A_CALL] for start in range(0, len(new), _PAIRS_A_CALL)]

        def compare(call: Sequence[Pair]) -> list[Verdict | None]:
            thumbnails = self._view.thumbnails(list({row for pair in call for row in pair}))
            return run_in_worker(compare_many, thumbnails, dict.fromkeys(call, depth))

        guesses = dict(zip(new, chain.from_iterable(in_parallel(compare, calls)), strict=True))
        texts = {self._contents(pair): x.as_text() if x else "" for pair, x in guesses.items()}
        self._store.put(depth.name, texts)
        self._guesses |= {pair: guess for pair, guess in guesses.items() if guess}
        self._depths |= dict.fromkeys(keys.values(), depth)

    def _checksum(self, row: int, allowed: Mask) -> int:
        near = Neighbours.of(self._view, row).rows
        return zlib.crc32(self._view.contents[near[allowed[near]][:_NEIGHBOURS_CHECKED]].tobytes())

    def _content(self, row: int) -> int:
        return self.twins[row][0].content

    def _contents(self, pair: Pair) -> Pair:
        return self._content(pair[0]), self._content(pair[1])

    def _ordered(self, first: int, second: int) -> Pair:
        """The lower hash first, so that a verdict does not depend on the order of indexing."""
        is_ordered = self.twins[first][0].hash < self.twins[second][0].hash
        return (first, second) if is_ordered else (second, first)

    def _oriented(
        self, verdicts: Mapping[Pair, Verdict | None], first: int, second: int
    ) -> Verdict | None:
        verdict = verdicts.get(pair := self._ordered(first, second))
        return verdict.reversed() if verdict and pair != (first, second) else verdict
