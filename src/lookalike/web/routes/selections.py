"""Many pictures as one download. A link cannot carry their ids, so those are posted first."""

import secrets
from contextlib import suppress

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from lookalike.reports.spreadsheet import files_as_csv
from lookalike.web.answers import Json, attachment, shape
from lookalike.web.archive import zipped
from lookalike.web.site import Served

router = APIRouter()

MOST_SELECTED = 10_000


class Selection(BaseModel):
    """Pictures, by id."""

    ids: list[str] = Field(min_length=1, max_length=MOST_SELECTED)


@router.post("/selections", response_model=shape("Held", id=str, known=int, on_disk=int))
def hold(site: Served, selection: Selection) -> Json:
    """Hold a selection. Its CSV will have `known` of the pictures, and its ZIP `on_disk`."""
    files, id = [], secrets.token_hex(8)
    for picture in dict.fromkeys(selection.ids):
        with suppress(KeyError):
            files.append(site.collection.picture(picture))
    site.selections[id] = files
    return Json({"id": id, "known": len(files), "on_disk": sum(x.is_current for x in files)})


@router.get("/selections/{id}.zip", response_class=Response)
def as_zip(site: Served, id: str) -> Response:
    """The originals, in their folders."""
    paths = [file.path for file in site.selections.get(id) if file.is_current]
    headers = attachment("pictures.zip")
    return StreamingResponse(zipped(paths), media_type="application/zip", headers=headers)


@router.get("/selections/{id}.csv", response_class=Response)
def as_csv(site: Served, id: str) -> Response:
    """Their paths and facts."""
    table = files_as_csv(site.selections.get(id), byte_order_mark=True)
    return Response(table, media_type="text/csv", headers=attachment("pictures.csv"))
