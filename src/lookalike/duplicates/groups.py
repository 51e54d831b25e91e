"""Group identical files and edited copies. Each picture is compared with a fixed few others."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from pathlib import Path
from typing import Literal

from lookalike.catalogue.files import PictureFile, identity
from lookalike.catalogue.notebook import thumbnails
from lookalike.catalogue.view import View
from lookalike.copies.match import Match
from lookalike.copies.wording import describe_edit
from lookalike.duplicates.clustering import merit, stars
from lookalike.duplicates.pairing import Link, Pairing
from lookalike.indexing.update import Progress
from lookalike.records import Record
from lookalike.store.files import File
from lookalike.store.settings import Settings

Role = Literal["best", "identical", "copy"]


@dataclass(frozen=True, kw_only=True, repr=False)
class Member(PictureFile):
    """A file of a group.

    Attributes:
        relation: `best`; `identical` to an earlier member of the group; or an edited `copy`.
        edit: How it differs from the best, in words.
    """

    relation: Role
    edit: str | None = None

    @property
    def caption(self) -> str:
        """What stands under its thumbnail in a notebook."""
        return f"{self.path.name}: {self.edit or self.relation}"


@dataclass(frozen=True)
class Group(Record):
    """Files that hold one picture.

    Attributes:
        members: The best file first.
    """

    members: tuple[Member, ...]

    @property
    def best(self) -> Member:
        return self.members[0]

    @property
    def paths(self) -> list[Path]:
        return [member.path for member in self.members]

    @property
    def spare_bytes(self) -> int:
        """What keeping one of each set of identical files would save. Variants do not count."""
        return sum(member.size for member in self.members if member.relation == "identical")

    def __iter__(self) -> Iterator[Member]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def as_dict(self) -> dict[str, object]:
        """The members, with the best one's path and `spare_bytes`, as JSON takes them."""
        return {"best": str(self.best.path), "spare_bytes": self.spare_bytes, **super().as_dict()}

    def _repr_html_(self) -> str:
        return f'<div style="border-top:1px solid #8884">{thumbnails(self.members)}</div>'


def find_duplicates(
    view: View, side_of: Callable[[str], bool] | None, progress: Progress
) -> list[Group]:
    """With `side_of`, only groups that hold paths for which it is true and paths for which not."""
    units = _units(view)
    sides = side_of and {row: {side_of(f.path) for f in files} for row, files in units.items()}
    links = Pairing(view, units, sides).links(progress)
    distinct = Settings(view.database).distinctions()

    def are_distinct(first: int, second: int) -> bool:
        hashes = ({file.hash for file in units[row]} for row in (first, second))
        return bool(distinct) and any((min(p), max(p)) in distinct for p in product(*hashes))

    def is_dismissed(files: Sequence[File]) -> bool:
        return all(tuple(sorted((a.hash, b.hash))) in distinct for a, b in pairwise(files))

    precedence = {
        row: (-f[0].width * f[0].height, int(view.snapshot.order[row])) for row, f in units.items()
    }
    clusters = stars({pair: link.tie for pair, link in links.items()}, precedence, are_distinct)
    grouped = {row for cluster in clusters for row in cluster}
    clusters += [[row] for row in units if row not in grouped and not is_dismissed(units[row])]
    groups = [_group(cluster, units, links, view) for cluster in clusters]
    if side_of:
        groups = [group for group in groups if len({side_of(str(m.path)) for m in group}) > 1]
    return sorted(groups, key=lambda group: (-group.spare_bytes, -len(group), group.best.sha256))


def _units(view: View) -> dict[int, list[File]]:
    """The files with the same bytes or pixels, under the row of the lowest hash among them."""
    files, rows = view.listing
    row_of = {file.content: row for file, row in zip(files, rows.tolist(), strict=True)}
    by_pixels: dict[bytes, list[File]] = {}
    for file in view.present(files):
        by_pixels.setdefault(file.pixel_hash or file.hash, []).append(file)
    units = {}
    for same in by_pixels.values():
        row = row_of[min(same, key=lambda file: file.hash).content]
        if len(same) > 1:
            # Of several links to one file, the real name is the one to show.
            same.sort(key=lambda f: (os.path.realpath(f.path) != f.path, -f.size, f.modified))
            same = sorted(
                {identity(file.path): file for file in reversed(same)}.values(), key=same.index
            )
        units[row] = same
    return units


def _group(
    cluster: Sequence[int],
    units: Mapping[int, Sequence[File]],
    links: Mapping[tuple[int, int], Link],
    view: View,
) -> Group:
    centre, prints = cluster[0], view.prints(cluster) if len(cluster) > 1 else {}
    from_centre: dict[int, Match] = {}
    for row in cluster[1:]:
        if (centre, row) in links:
            from_centre[row] = links[centre, row].between(prints[centre], prints[row])
        else:
            from_centre[row] = links[row, centre].between(prints[row], prints[centre]).reversed()
    framed = any(match.reversed().second_is_framed for match in from_centre.values())
    extents = {centre: 0.0 if framed else 1.0} | {
        row: 0.0
        if match.second_is_framed
        else match.shares[0] / match.shares[1] - match.overlaid / 5
        for row, match in from_centre.items()
    }
    widest = max(extents.values()) or 1
    ranked = sorted(
        cluster,
        key=lambda row: merit(
            (f := units[row][0]).format, extents[row] / widest, f.width * f.height, f.size
        ),
        reverse=True,
    )
    members = []
    for row in ranked:
        edit = (
            None
            if row == ranked[0]
            else describe_edit(_between(ranked[0], row, from_centre), "best")
        )
        for position, file in enumerate(units[row]):
            role: Role = "identical" if position else "copy" if edit else "best"
            members.append(Member.of(file, relation=role, edit=edit))
    return Group(tuple(members))


def _between(first: int, second: int, from_centre: Mapping[int, Match]) -> Match:
    """The match of any two members, by way of the centre."""
    if first not in from_centre:
        return from_centre[second]
    back = from_centre[first].reversed()
    if second not in from_centre:
        return back
    on = from_centre[second]
    matrix, overlaid = on.matrix @ back.matrix, on.overlaid or back.overlaid
    return Match(back.first, on.second, matrix, on.closeness, overlaid, on.blur + back.blur)
