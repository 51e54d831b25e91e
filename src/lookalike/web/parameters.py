"""The parameters that several routes take."""

from typing import Annotated

from pydantic import BaseModel, Field

from lookalike import Filter, Region

MOST_PER_PAGE = 500
_LARGEST = 10**9

Box = Annotated[str | None, Field(pattern=r"^-?\d{1,9}(,-?\d{1,9}){3}$", description="X,Y,W,H")]
_Text = Annotated[str | None, Field(max_length=4096, pattern="^[^\x00]*$")]
_Side = Annotated[int | None, Field(ge=-_LARGEST, le=_LARGEST)]


def region_of(box: str | None) -> Region | None:
    """The region that a `Box` spells."""
    return Region(*map(int, box.split(","))) if box else None


class Filters(BaseModel):
    """The filters of `lookalike search`."""

    under: _Text = None
    pattern: str | None = Field(None, max_length=500)
    format: list[str] = []
    transparent: bool | None = None
    min_size: _Side = None
    max_size: _Side = None
    after: _Text = None
    before: _Text = None
    place: _Text = None
    camera: _Text = None
    written: _Text = None

    def filter(self) -> Filter:
        """The same, for the library."""
        same_names = self.model_dump(include=set(Filters.model_fields) - {"format"})
        return Filter(formats=tuple(self.format), **same_names)


class Page(Filters):
    """A page of pictures."""

    start: int = Field(0, ge=0, le=_LARGEST)
    k: int = Field(20, ge=0, le=MOST_PER_PAGE)
