"""Groups of duplicates, series of shots, and the marks that correct them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import get_type_hints

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from lookalike import Group, Mark
from lookalike.errors import NotIndexed
from lookalike.reports.spreadsheet import groups_as_csv
from lookalike.web.answers import Json, attachment, shape
from lookalike.web.routes.selections import MOST_SELECTED, Selection
from lookalike.web.site import Served, Site

router = APIRouter()
Described = shape("Group", **get_type_hints(Group), best=str, spare_bytes=int)


class Distinction(BaseModel):
    """The arguments of `Collection.mark_distinct`, by id."""

    ids: list[str] = Field(min_length=1, max_length=MOST_SELECTED)
    apart_from: list[str] = Field([], max_length=MOST_SELECTED)
    distinct: bool = True


@router.get("/duplicates", response_model=shape("Groups", groups=list[Described]))  # type: ignore[valid-type]
def duplicates(site: Served, shots: bool = False) -> Json:
    """Groups of copies, or series of shots. `/api/status` shows the progress."""
    return Json({"groups": _groups(site, shots)})


@router.get("/duplicates.csv", response_class=Response)
def duplicates_as_csv(site: Served, shots: bool = False) -> Response:
    """The same, for a spreadsheet."""
    table = groups_as_csv(_groups(site, shots), byte_order_mark=True)
    headers = attachment("series.csv" if shots else "duplicates.csv")
    return Response(table, media_type="text/csv", headers=headers)


@router.post("/duplicates/order", response_model=shape("Order", ids=list[str]))
def order(site: Served, selection: Selection) -> Json:
    """Copies of one picture, the best first."""
    files = site.collection.by_preference(list(map(site.file, selection.ids)))
    return Json({"ids": [file.id for file in files]})


@router.post("/duplicates/distinct", status_code=204)
def mark_distinct(site: Served, distinction: Distinction) -> None:
    """Remember that these pictures are not duplicates, or take that back."""
    files, others = (list(map(site.file, x)) for x in (distinction.ids, distinction.apart_from))
    site.collection.mark_distinct(files, distinction.distinct, apart_from=others)


@router.get("/duplicates/marks", response_model=shape("Marks", marks=list[Mark]))
def marks(site: Served) -> Json:
    """What has been marked so."""
    with suppress(NotIndexed):
        return Json({"marks": site.collection.marked()})
    return Json({"marks": []})


@contextmanager
def comparing(site: Site) -> Iterator[Callable[[int, int], None]]:
    """Wait for other comparisons to end, and give a function that shows this one's progress."""

    def progress(done: int, total: int) -> None:
        site.comparing = done, total

    with site.one_comparison:
        try:
            yield progress
        finally:
            site.comparing = None


def _groups(site: Site, shots: bool) -> list[Group]:
    with comparing(site) as progress, suppress(NotIndexed):
        return site.collection.duplicates(shots=shots, progress=progress)
    return []
