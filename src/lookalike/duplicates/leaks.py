"""Find the pictures of some folders that also occur in others, as a test set's may in training."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lookalike.catalogue.view import View
from lookalike.copies.verdict import SEARCH_THRESHOLD, Verdict
from lookalike.duplicates.best import prefer
from lookalike.duplicates.companions import Companions
from lookalike.duplicates.components import components
from lookalike.duplicates.finding import in_order, unmarked_parts
from lookalike.duplicates.groups import Group, Member
from lookalike.duplicates.members import IN_LIBRARY, group_of
from lookalike.duplicates.pairing import Pairing
from lookalike.duplicates.twins import Twins, library_test, twins_in
from lookalike.errors import InputError
from lookalike.indexing.update import Progress
from lookalike.pictures.walk import is_within
from lookalike.search.marks import Marks
from lookalike.search.shortlist import FOR_A_SEARCH, FOR_EVERY_PICTURE

Links = Mapping[int, Mapping[int, Verdict]]

_PAIRS_AT_ONCE = 64


def find_leaks(
    view: View, ours: Sequence[str], theirs: Sequence[str], progress: Progress
) -> list[Group]:
    """Find the groups that span two sides. They hold whatever a search would call a copy.

    Args:
        view: Both sides as one collection.
        ours: The folders of one side.
        theirs: Those of the other. Where folders are nested, a file goes with the innermost.
        progress: Called with the pictures done and the pictures to do.

    Raises:
        InputError: If one folder is on both sides.
    """
    if both := set(ours) & set(theirs):
        raise InputError(f"{min(both)} is on both sides; leave out --against to look within it")
    roots = sorted([*ours, *theirs], key=len, reverse=True)

    def is_theirs(path: str) -> bool:
        return next(root for root in roots if is_within(path, root)) in theirs

    pairing = Pairing(view, twins_in(view, keep_links=True))
    links = _links(pairing, is_theirs, ascii(theirs), progress)
    marks, companions, groups = Marks(view.database), Companions(), []
    spanning = [row for row, files in pairing.twins.items() if row in links or files[1:]]
    for rows in components(spanning, links):
        for part in unmarked_parts({row: pairing.twins[row] for row in rows}, marks):
            group = _group(part, links, companions)
            members = _matched(group, part, links, is_theirs)
            if len(members) > 1:
                groups.append(replace(group, members=members))
    return in_order(groups)


def _links(
    pairing: Pairing, is_theirs: Callable[[str], bool], purpose: str, progress: Progress
) -> Links:
    """Each picture of the smaller side is searched for. Those of the larger get a glance."""
    sides: tuple[list[int], list[int]] = ([], [])
    for row, files in pairing.twins.items():
        for side in {is_theirs(file.path) for file in files}:
            sides[side].append(row)
    smaller, larger = sorted(sides, key=len)
    pairing.propose(smaller, larger, FOR_A_SEARCH, progress, purpose)
    pairing.propose(larger, smaller, FOR_EVERY_PICTURE, progress, purpose)
    pairs = sorted((row, other) for row, others in pairing.partners.items() for other in others)
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        progress(start, len(pairs))
        pairing.confirm(pairs[start : start + _PAIRS_AT_ONCE])
    links: dict[int, dict[int, Verdict]] = {}
    for row, other in pairs:
        if (verdict := pairing.verdict(row, other)) and verdict.score >= SEARCH_THRESHOLD:
            links.setdefault(row, {})[other] = verdict
    return links


def _group(twins: Twins, links: Links, companions: Companions) -> Group:
    in_library = library_test()

    def standing(row: int) -> tuple[bool, int, int, bytes]:
        own, met = twins[row][0], {x: y for x, y in links.get(row, {}).items() if x in twins}
        defeats = sum(not prefer(own, twins[x][0], y).is_first for x, y in met.items())
        return not in_library(own), defeats, -len(met), own.hash

    best, *others = sorted(twins, key=standing)
    copies = [(twins[row], links.get(best, {}).get(row)) for row in others]
    reason = IN_LIBRARY if in_library(twins[best][0]) else None
    return group_of(twins[best], copies, companions, reason)


def _matched(
    group: Group, twins: Twins, links: Links, is_theirs: Callable[[str], bool]
) -> tuple[Member, ...]:
    """The members, each with its closest file on the other side; none if one side is missing."""
    row_of = {Path(file.path): row for row, files in twins.items() for file in files}
    on_side = {
        (row, is_theirs(file.path)): Path(file.path)
        for row, files in twins.items()
        for file in reversed(files)
    }
    if len({side for _, side in on_side}) < 2:
        return ()
    members = []
    for member in group:
        row, far = row_of[member.path], not is_theirs(str(member.path))
        across = {x: y for x, y in links.get(row, {}).items() if (x, far) in on_side}
        if (row, far) in on_side:
            member = replace(member, match=on_side[row, far], score=1.0)
        elif across:
            other, verdict = max(across.items(), key=lambda link: link[1].closeness)
            member = replace(member, match=on_side[other, far], score=round(verdict.score, 3))
        members.append(member)
    return tuple(members)
