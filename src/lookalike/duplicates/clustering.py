"""From pairs to groups. Every member is confirmed against the best, so that no chain can form."""

from collections.abc import Iterable, Iterator

from lookalike.copies.verdict import GROUP_THRESHOLD, Verdict
from lookalike.duplicates.best import frame_lead, prefer
from lookalike.duplicates.pairing import Pairing
from lookalike.indexing.update import Progress

_MOST_CHALLENGES = 3
"""How often a group is gathered again, around a member that has proved better than its best."""
_READ_AHEAD = 64
_MOST_REFUSALS = 3
"""A picture that the files have told from this many look-alikes is not read for a further one."""
_MOTIF = 0.5
"""A figure that is less than this share of a busier picture's detail is a logo on it."""


def may_group(pairing: Pairing, first: int, second: int) -> bool:
    """Whether the files of two rows were compared, and are duplicates of each other."""
    verdict = pairing.verdict(first, second)
    if verdict is None or verdict.score < GROUP_THRESHOLD:
        return False
    frames = {pairing.twins[row][0].facts.frames for row in (first, second)}
    return len(frames) == 1 and is_duplicate(verdict)


def is_duplicate(verdict: Verdict) -> bool:
    """Whether a copy is the same picture, and not another sign or a logo on a poster."""
    changes = verdict.changes
    is_motif = any(
        changes.is_on_ground[part]
        and changes.detail_outside[whole] > _MOTIF
        and not (changes.is_frame[whole] or changes.is_on_ground[whole])
        for part, whole in ((0, 1), (1, 0))
    )
    return not verdict.is_another_sign and not is_motif


class Clustering:
    """Gathers the rows of a pairing into groups, each with its best row first."""

    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._partners = {
            row: [x for x in self._by_likeness(row, others) if self._is_likely(row, x)]
            for row, others in pairing.partners.items()
        }
        self._free = {row for row, others in self._partners.items() if others}
        self._refusals = dict.fromkeys(self._free, 0)

    def groups(self, progress: Progress) -> Iterator[list[int]]:
        """Whole pictures start groups before their crops do, and large ones before small."""
        seeds = sorted(self._free, key=self._standing)
        for start in range(0, len(seeds), _READ_AHEAD):
            progress(start, len(seeds))
            batch = [row for row in seeds[start : start + _READ_AHEAD] if row in self._free]
            # Most groups are pairs. Reading them ahead keeps all cores busy.
            self._pairing.confirm((row, self._partners[row][0]) for row in batch)
            for seed in batch:
                if seed in self._free and len(group := self._group(seed)) > 1:
                    self._free.difference_update(group)
                    yield group
        progress(len(seeds), len(seeds))

    def regrouped(self, rows: list[int]) -> list[int]:
        """Some rows of one group: their best, and those that are confirmed against it."""
        best = rows[0]
        for row in rows[1:]:
            self._pairing.confirm([(best, row)])
            best = row if may_group(self._pairing, best, row) and self._beats(row, best) else best
        self._pairing.confirm((best, row) for row in rows if row != best)
        return [best, *(x for x in rows if x != best and may_group(self._pairing, best, x))]

    def _group(self, best: int) -> list[int]:
        members, tried = self._gathered(best, self._partners[best]), {best}
        for _ in range(_MOST_CHALLENGES):
            better = [x for x in members if x not in tried and self._beats(x, best)]
            if not better:
                break
            former, best = best, self._champion(better)
            members = self._gathered(best, [former, *members, *self._partners[best]])
            tried.add(best)
        inside = {best, *members}
        return [best, *(x for x in members if not self._belongs_elsewhere(x, best, inside))]

    def _gathered(self, best: int, candidates: Iterable[int]) -> list[int]:
        """Those that are copies of `best`: among the candidates, their partners, and so on."""
        members, seen = [], {best}
        while wave := [x for x in dict.fromkeys(candidates) if x in self._free and x not in seen]:
            seen.update(wave)
            closest = self._partners[best][:1]
            wave = [x for x in wave if self._refusals[x] < _MOST_REFUSALS or x in closest]
            self._pairing.confirm((best, row) for row in wave)
            new = [row for row in wave if may_group(self._pairing, best, row)]
            for row in set(wave).difference(new):
                self._refusals[row] += self._pairing.verdict(best, row) is not None
            members += new
            candidates = [other for row in new for other in self._partners[row]]
        return members

    def _champion(self, rows: list[int]) -> int:
        return self.regrouped(sorted(rows, key=self._standing)[:_READ_AHEAD])[0]

    def _belongs_elsewhere(self, row: int, best: int, group: set[int]) -> bool:
        """A crop or a thumbnail may fit two look-alikes. It goes to the closer one."""
        own = self._pairing.verdict(row, best)
        rivals = [x for x in self._partners[row] if x in self._free and x not in group]
        if not rivals:
            return False
        self._pairing.confirm([(row, rival := rivals[0])])
        theirs = self._pairing.verdict(row, rival)
        is_closer = bool(own and theirs and theirs.closeness > own.closeness)
        return is_closer and may_group(self._pairing, row, rival) and self._beats(rival, row)

    def _beats(self, first: int, second: int) -> bool:
        verdict, twins = self._pairing.verdict(first, second), self._pairing.twins
        return verdict is not None and prefer(twins[first][0], twins[second][0], verdict).is_first

    def _is_likely(self, row: int, other: int) -> bool:
        guess = self._pairing.guess(row, other)
        # On another ground, previews look recoloured where the files may not.
        return guess is not None and (guess.ground is not None or is_duplicate(guess))

    def _by_likeness(self, row: int, others: Iterable[int]) -> list[int]:
        def remoteness(other: int) -> tuple[float, bytes]:
            guess = self._pairing.guess(row, other)
            return -guess.closeness if guess else 0, self._pairing.twins[other][0].hash

        return sorted(others, key=remoteness)

    def _standing(self, row: int) -> tuple[bool, int, bytes]:
        guesses = filter(None, (self._pairing.guess(row, x) for x in self._partners[row]))
        is_lesser = any(frame_lead(x) < 0 or x.changes.overlay < 0 for x in guesses)
        file = self._pairing.twins[row][0]
        return is_lesser, -file.width * file.height, file.hash
