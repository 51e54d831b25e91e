"""Fold the copies among the hits into the best of them."""

from collections.abc import Collection, Mapping, Sequence

from lookalike.catalogue.view import View
from lookalike.copies.verdict import SEARCH_THRESHOLD
from lookalike.copies.verify import Depth, compare_many
from lookalike.search.marks import Marks
from lookalike.search.originals import at_hand
from lookalike.search.verifying import Question, confirm
from lookalike.store.files import File

_NEIGHBOURS_TRIED = 4


def fold(
    files: Mapping[int, Sequence[File]], same: Collection[int], view: View, count: int
) -> list[list[int]]:
    """Stack the rows that hold one picture.

    Args:
        files: Those of each row, the best row first.
        same: Rows that are known to be one picture.
        view: The collection.
        count: How many stacks to start.
    """
    marks, known = Marks(view.database), view.cached(_outcomes)

    def is_copy(head: int, row: int) -> bool:
        ours, theirs = files[head][0], files[row][0]
        if len(marks.parts({ours.path: ours.hash, theirs.path: theirs.hash})) > 1:
            return False
        has_same_pixels = ours.pixel_hash and ours.pixel_hash == theirs.pixel_hash
        if has_same_pixels or (head in same and row in same):
            return True
        if (head, row) not in known:
            known[head, row] = _are_copies(view, {head: files[head], row: files[row]})
        return known[head, row]

    stacks: list[list[int]] = []
    stack_of: dict[int, list[int]] = {}
    for row in files:
        near = view.neighbours(row)[:_NEIGHBOURS_TRIED]
        near += same if row in same else ()
        heads = dict.fromkeys(stack_of[other][0] for other in near if other in stack_of)
        if (head := next((head for head in heads if is_copy(head, row)), None)) is not None:
            stack_of[row] = stack_of[head]
            stack_of[row].append(row)
        elif len(stacks) < count:
            stacks.append(stack_of.setdefault(row, [row]))
    return stacks


def _outcomes(view: View) -> dict[tuple[int, int], bool]:
    return {}


def _are_copies(view: View, pair: Mapping[int, Sequence[File]]) -> bool:
    head, row = pair
    [verdict] = compare_many(view.thumbnails([head, row]), {(head, row): Depth.FOR_A_GROUP})
    if verdict is None:
        return False
    first, second = map(at_hand, pair.values())
    if first and second:
        verdict = confirm(view, [Question(first, second, verdict)])[0] or verdict
    return verdict.score >= SEARCH_THRESHOLD and not verdict.is_another_sign
