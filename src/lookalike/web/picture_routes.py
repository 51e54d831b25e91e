"""Pictures by id. Only what the index holds is served, and never as active content."""

import os
from contextlib import suppress
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import FileResponse

from lookalike import PictureFile
from lookalike.errors import NotIndexed
from lookalike.web import schemas
from lookalike.web.details import details_of
from lookalike.web.requests import UPLOAD, Served, Upload
from lookalike.web.reveal import reveal_file
from lookalike.web.schemas import Json

router = APIRouter()


@router.get("/pictures", response_model=schemas.Pictures)
def pictures(site: Served, page: Annotated[schemas.Page, Query()]) -> Json:
    """The collection, newest first."""
    files: list[PictureFile] = []
    with suppress(NotIndexed):
        files = site.collection.pictures(page.filter(), page.start, page.k)
    return Json({"pictures": [file.as_dict() for file in files]})


@router.get("/pictures/{id}", response_model=schemas.Picture)
def picture(site: Served, id: str) -> Json:
    return Json(site.file(id).as_dict())


@router.get("/pictures/{id}/preview", response_class=Response)
def preview(site: Served, id: str) -> Response:
    """A small JPEG from the store."""
    jpeg = site.collection.preview(site.file(id))
    return Response(
        jpeg, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=3600"}
    )


@router.get("/pictures/{id}/details", response_model=schemas.Details)
def details(site: Served, id: str) -> Json:
    """A larger view, the edge map with its rays, and histograms. Offline, from the preview."""
    file = site.file(id)
    found = details_of(file if file.is_current else site.collection.preview(file))
    return Json(found | {"width": file.width, "height": file.height})


@router.post("/details", response_model=schemas.Details, openapi_extra=UPLOAD)
def details_of_upload(upload: Upload) -> Json:
    """The same, for the body."""
    return Json(details_of(upload))


@router.get("/pictures/{id}/file", response_class=Response)
def download(site: Served, id: str) -> Response:
    """The original, as a download."""
    file = _on_disk(site.file(id))
    disposition = f"attachment; filename*=UTF-8''{quote(os.fsencode(file.path.name), safe='')}"
    return FileResponse(
        file, media_type="application/octet-stream", headers={"Content-Disposition": disposition}
    )


@router.post("/pictures/{id}/reveal", status_code=204)
def reveal(site: Served, id: str) -> None:
    """Show the file in this machine's file manager."""
    reveal_file(_on_disk(site.file(id)).path)


def _on_disk(file: PictureFile) -> PictureFile:
    if not file.is_current:
        raise HTTPException(404, "the file is offline, or has changed since it was indexed")
    return file
