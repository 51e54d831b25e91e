"""Fold the copies among the hits into the best of them."""

from collections.abc import Collection, Sequence

from lookalike.catalogue.view import View
from lookalike.copies.verify import verify
from lookalike.store.results import Results
from lookalike.store.settings import Settings

_NEIGHBOURS_TRIED = 4


def _verdicts(view: View) -> dict[tuple[int, int], bool]:
    return {}


def fold(rows: Sequence[int], same: Collection[int], view: View, count: int) -> list[list[int]]:
    """The first `count` stacks of `rows`. The rows in `same` are known to be one picture."""
    prints = view.prints(rows)
    facts = Results(view.database).headers(view.contents[list(rows)].tolist())
    distinct = Settings(view.database).distinctions()
    verdicts = view.cached(_verdicts)

    def is_copy(head: int, row: int) -> bool:
        (first, ours), (second, theirs) = facts[view.contents[head]], facts[view.contents[row]]
        if (min(first, second), max(first, second)) in distinct:
            return False
        if (head in same and row in same) or b"" != ours.pixel_hash == theirs.pixel_hash:
            return True
        if (head, row) not in verdicts:
            verdicts[head, row] = verify(prints[head], prints[row], thorough=False) is not None
        return verdicts[head, row]

    stacks: list[list[int]] = []
    stack_of: dict[int, list[int]] = {}
    for row in (row for row in rows if row in prints and view.contents[row] in facts):
        near = view.neighbours(row)[:_NEIGHBOURS_TRIED]
        near += same if row in same else ()
        heads = dict.fromkeys(stack_of[other][0] for other in near if other in stack_of)
        if (head := next((head for head in heads if is_copy(head, row)), None)) is not None:
            stack_of[row] = stack_of[head]
            stack_of[row].append(row)
        elif len(stacks) < count:
            stacks.append(stack_of.setdefault(row, [row]))
    return stacks
