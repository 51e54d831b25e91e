"""Describe the files of a group: how each stands to the best, and why that is the best."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from lookalike.catalogue.files import identity
from lookalike.copies.placement import scaling
from lookalike.copies.verdict import Verdict
from lookalike.copies.wording import describe_edit
from lookalike.duplicates.best import have_same_pixels, is_only_worse, prefer
from lookalike.duplicates.companions import Companions, are_companions
from lookalike.duplicates.groups import Group, Member, Role, Transform
from lookalike.store.files import File

IN_LIBRARY = "it belongs to another program's library"
_UNMOVED = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0))


def group_of(
    best: Sequence[File],
    copies: Sequence[tuple[Sequence[File], Verdict | None]],
    companions: Companions,
    reason: str | None = None,
) -> Group:
    """Make a group.

    Args:
        best: The best file, and those identical to it.
        copies: For each copy the same, and the verdict from the best to it if they were compared.
        companions: Finds the files that belong with each.
        reason: Why the best is, if that is not for what it holds.
    """
    members = list(_twins(best, "best", companions, transform=_UNMOVED))
    preferences = []
    for files, verdict in copies:
        fields: dict[str, Any] = {}
        if verdict:
            preferences.append(preference := prefer(best[0], files[0], verdict))
            fields = {
                "edit": _edit(best[0], files[0], verdict),
                "only_worse": preference.is_first and is_only_worse(best[0], files[0], verdict),
                "best_is_original": preference.is_first and preference.is_clear,
                "score": round(verdict.score, 3),
                "transform": _transform(verdict.reversed()),
            }
        members += _twins(files, "copy", companions, **fields)
    won = sorted({(x.rank, x.reason) for x in preferences if x.is_first})
    reasons = "; ".join(words for _, words in won) or _reason_among_twins(best)
    return Group(tuple(members), reason or reasons)


def holds_only_companions(group: Group) -> bool:
    """Whether it is just a RAW and its JPEG, which are one picture on purpose."""
    return len(group) == 2 and are_companions(*group.paths)


def companions_of(file: File, companions: Companions) -> tuple[Path, ...]:
    """The files that belong with one; none if its folder cannot be listed."""
    with suppress(OSError):
        return tuple(map(Path, companions.of(file.path)))
    return ()


def _twins(
    files: Sequence[File], role: Role, companions: Companions, **fields: Any
) -> Iterator[Member]:
    seen = set()
    for position, file in enumerate(files):
        own = fields | {"relation": role, "companions": companions_of(file, companions)}
        own["only_worse"] = own.get("only_worse", False) and not own["companions"]
        if position:
            own |= {"relation": "identical", "same_as": Path(files[0].path)}
            own |= {"is_link": identity(file.path) in seen, "score": own.get("score", 1.0)}
        seen.add(identity(file.path))
        yield Member.of(file, **own)


def _edit(best: File, other: File, verdict: Verdict) -> str:
    if other.facts.is_damaged:
        return "cut off"
    has_other_tags = best.facts.metadata_hash != other.facts.metadata_hash
    if has_other_tags and have_same_pixels(best, other):
        return "the same pixels, with other metadata"
    return describe_edit(verdict, "best")


def _transform(verdict: Verdict) -> Transform:
    placement = verdict.placement
    matrix = scaling(*placement.second) @ placement.matrix @ scaling(*1 / np.array(placement.first))
    return tuple(map(tuple, matrix[:2].round(5).tolist()))


def _reason_among_twins(files: Sequence[File]) -> str:
    if any(file.format != files[0].format for file in files):
        return "the others hold the same pixels, and no more"
    if any(file.modified > files[0].modified for file in files):
        return "it is the oldest"
    return "nothing tells them apart"
