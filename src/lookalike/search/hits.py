"""One result of a search."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from lookalike.catalogue.files import PictureFile
from lookalike.copies.match import Match
from lookalike.copies.wording import describe_edit
from lookalike.pictures.picture import Region
from lookalike.search.evidence import Evidence

Relation = Literal["identical", "copy", "similar"]


@dataclass(frozen=True, kw_only=True)
class Hit(PictureFile):
    """Attributes:
    score: Higher is better. Scores compare only within one search.
    relation: `identical` (same bytes or pixels), `copy` (an edited version) or `similar`.
    copies: With `distinct`, the files that were folded into this hit.
    """

    score: float
    relation: Relation
    copies: tuple[PictureFile, ...] = ()
    _explain: Callable[[], dict[str, Evidence]] = field(compare=False)
    _match: Match | None = field(default=None, compare=False)

    @cached_property
    def evidence(self) -> dict[str, Evidence]:
        """By family."""
        return self._explain()

    @cached_property
    def edit(self) -> str | None:
        """For a copy, how it differs from the example, in words."""
        return describe_edit(self._match) if self._match else None

    @property
    def region(self) -> Region | None:
        """For a copy, the part of it that the example shows too."""
        return self._match.region if self._match else None

    def __repr__(self) -> str:
        return f"Hit({self.record.path!r}, score={self.score:.3f}, relation={self.relation!r})"

    def as_dict(self) -> dict[str, object]:
        names = ("score", "relation", "evidence", "edit", "region")
        copies = [copy.as_dict() for copy in self.copies]
        return (
            super().as_dict() | {name: getattr(self, name) for name in names} | {"copies": copies}
        )
