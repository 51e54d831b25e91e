"""Groups of duplicates, as users see them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from lookalike.catalogue.files import PictureFile
from lookalike.catalogue.notebook import thumbnails
from lookalike.records import Record

Role = Literal["best", "identical", "copy", "shot"]
"""How a member stands to its group."""

Transform = tuple[tuple[float, ...], ...]
"""The two rows of an affine matrix."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Member(PictureFile):
    """A file of a group.

    Attributes:
        relation: `best`; `identical` to an earlier member; an edited `copy`; or another `shot`.
        edit: How a copy, or a file identical to one, differs from the best, in words.
        same_as: For an identical file, the earlier member that it equals.
        only_worse: Whether it shows just what the best does, and was only made smaller or larger,
            blurred or saved again. It then holds nothing that the best lacks.
        best_is_original: Whether it is clear that the best came first.
        companions: The files that belong with it: its RAW or JPEG, its film, its sidecars.
        is_link: Whether it and `same_as` are one file. Only `against` reports links.
        match: With `against`, the file on the other side that it matches best.
        score: From 0 to 1, how sure it is that it is a copy of the best, or of `match`.
        transform: From its upright pixels to those of the best; None if that is not known.
    """

    relation: Role
    edit: str | None = None
    same_as: Path | None = None
    only_worse: bool = False
    best_is_original: bool = False
    companions: tuple[Path, ...] = ()
    is_link: bool = False
    match: Path | None = None
    score: float | None = None
    transform: Transform | None = None

    @property
    def caption(self) -> str:
        """What stands under its thumbnail in a notebook."""
        return f"{self.path.name}: {self.edit or self.relation}"


@dataclass(frozen=True)
class Group(Record):
    """Files that hold one picture, or a series of shots of one view.

    Attributes:
        members: The best file first.
        reason: Why that one is the best, such as "it has the most detail".
    """

    members: tuple[Member, ...]
    reason: str = ""

    @property
    def best(self) -> Member:
        """The file to keep."""
        return self.members[0]

    @property
    def paths(self) -> list[Path]:
        """Those of the members."""
        return [member.path for member in self.members]

    @property
    def spare_bytes(self) -> int:
        """What keeping one of each set of identical files would save. Copies do not count."""
        twins = (x for x in self.members if x.relation == "identical")
        return sum(x.size for x in twins if not x.companions and not x.is_link)

    def __iter__(self) -> Iterator[Member]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def as_dict(self) -> dict[str, Any]:
        """The fields, with the best one's path and `spare_bytes`, as JSON takes them."""
        return {"best": str(self.best.path), "spare_bytes": self.spare_bytes, **super().as_dict()}

    def _repr_html_(self) -> str:
        return f'<div style="border-top:1px solid #8884">{thumbnails(self.members)}</div>'
