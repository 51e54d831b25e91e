"""Review duplicates."""

from contextlib import suppress

from fastapi import APIRouter, Response

from lookalike import Group
from lookalike.errors import NotIndexed
from lookalike.reports.spreadsheet import groups_as_csv
from lookalike.web import schemas
from lookalike.web.requests import Served, Site
from lookalike.web.schemas import Json

router = APIRouter()


@router.get("/duplicates", response_model=schemas.Groups)
def duplicates(site: Served) -> Json:
    """Groups of identical files and edited copies. `/api/status` shows the progress."""
    return Json({"groups": [group.as_dict() for group in _groups(site)]})


@router.get("/duplicates.csv", response_class=Response)
def duplicates_as_csv(site: Served) -> Response:
    disposition = {"Content-Disposition": 'attachment; filename="duplicates.csv"'}
    return Response(groups_as_csv(_groups(site)), media_type="text/csv", headers=disposition)


@router.post("/duplicates/distinct", status_code=204)
def mark_distinct(site: Served, distinction: schemas.Distinction) -> None:
    """Remember that these pictures are not duplicates of one another, or take that back."""
    site.collection.mark_distinct(list(map(site.file, distinction.ids)), distinction.distinct)


def _groups(site: Site) -> list[Group]:
    def progress(done: int, total: int) -> None:
        site.comparing = done, total

    with site.one_comparison, suppress(NotIndexed):
        try:
            return site.collection.duplicates(progress=progress)
        finally:
            site.comparing = None
    return []
