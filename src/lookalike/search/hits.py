"""One result of a search."""

from dataclasses import dataclass, fields
from typing import Any, Literal

from lookalike.catalogue.files import PictureFile
from lookalike.pictures.picture import Region
from lookalike.records import deferred
from lookalike.search.evidence import Evidence

Relation = Literal["identical", "copy", "similar"]
"""How a hit stands to the example."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Hit(PictureFile):
    """A file that a search found. It is plain data, for pandas, pickle and `as_dict`.

    Attributes:
        score: Higher is better. Scores compare only within one search.
        relation: `identical` (same bytes or pixels), `copy` (an edited version) or `similar`.
        confidence: From 0 to 1, how likely it is to be what was asked for. It compares between
            searches, and a good match has 0.5 or more. None if the method cannot tell.
        reason: One plain sentence that says what decided its place.
        evidence: For each family, and for `neighbours` and `keypoints` where they took part, how
            close the hit is and how much that counted. It is computed when it is first read.
        edit: For a copy, how it differs from the example, in words.
        region: The part of it that matches: for a copy, what the example shows too.
        page: In a document or animation, the page or frame that matches, from 1.
        time: In a film, the moment that matches, in seconds.
        copies: With `distinct`, the files that were folded into this hit.
    """

    score: float
    relation: Relation
    confidence: float | None
    reason: str = deferred()
    evidence: dict[str, Evidence] = deferred()  # noqa: RUF009
    edit: str | None = deferred()
    region: Region | None = None
    page: int | None = None
    time: float | None = None
    copies: tuple[PictureFile, ...] = ()

    @property
    def caption(self) -> str:
        """What stands under its thumbnail in a notebook."""
        return f"{self.path.name}: {self.relation}, {self.score:.2f}"

    def __repr__(self) -> str:
        return f"Hit({str(self.path)!r}, score={self.score:.3f}, relation={self.relation!r})"

    def __hash__(self) -> int:
        return hash((self.id, self.score))

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}
