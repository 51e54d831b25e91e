"""Pictures by id. Only what the index holds is served, and never as active content."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated, get_type_hints

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from lookalike import Facets, PictureFile
from lookalike.errors import NotIndexed
from lookalike.reports.details import Details, details_of
from lookalike.reports.rendering import Encoding, render
from lookalike.web.answers import Json, attachment, shape
from lookalike.web.parameters import Box, Filters, Page, region_of
from lookalike.web.reveal import reveal_file
from lookalike.web.site import Served
from lookalike.web.uploads import UPLOAD, Upload

router = APIRouter()
Pictures = shape("Pictures", pictures=list[PictureFile])

_LARGEST_SIDE = 65_500  # JPEG's own limit.
_CACHED = {"Cache-Control": "private, max-age=3600"}  # An id names one content.


class Moment(BaseModel):
    """A page of a document, from 1, or a time in a film, in seconds."""

    page: int | None = Field(None, ge=1, le=10**6)
    time: float | None = Field(None, ge=0, le=10**7)


class View(Moment):
    """How to draw a picture."""

    side: int = Field(1024, ge=16, le=_LARGEST_SIDE, description="The most pixels along it.")
    encoding: Encoding = "jpeg"
    region: Box = None


@router.get("/pictures", response_model=Pictures)
def pictures(site: Served, page: Annotated[Page, Query()]) -> Json:
    """The collection, newest first."""
    with suppress(NotIndexed):
        return Json({"pictures": site.collection.pictures(page.filter(), page.start, page.k)})
    return Json({"pictures": []})


@router.get("/facets", response_model=Facets)
def facets(site: Served, filters: Annotated[Filters, Query()]) -> Json:
    """How many pictures there are of each month, place, camera, format and subfolder."""
    with suppress(NotIndexed):
        return Json(site.collection.facets(filters.filter()))
    return Json({name: {} for name in get_type_hints(Facets)})


@router.get("/pictures/{id}", response_model=PictureFile)
def picture(site: Served, id: str) -> Json:
    """One picture's facts."""
    return Json(site.file(id))


@router.get("/pictures/{id}/preview", response_class=Response)
def preview(site: Served, id: str, moment: Annotated[Moment, Query()]) -> Response:
    """A small JPEG from the store."""
    jpeg = site.collection.preview(site.file(id), moment.page, moment.time)
    return Response(jpeg, media_type="image/jpeg", headers=_CACHED)


@router.get("/pictures/{id}/view", response_class=Response)
def view(site: Served, id: str, how: Annotated[View, Query()]) -> Response:
    """A picture or an upload as JPEG or PNG, drawn from the file at up to its own size."""
    example = site.example(id)
    file = example if isinstance(example, bytes) else _on_disk(example)
    image = render(file, how.side, how.encoding, region_of(how.region), how.page or 1, how.time)
    media_type = "image/jpeg" if how.encoding == "jpeg" else "image/png"
    return Response(image, media_type=media_type, headers=_CACHED)


@router.get("/pictures/{id}/details", response_model=Details)
def details(site: Served, id: str, region: Box = None) -> Json:
    """A larger view, the edge map with its rays, and histograms. Offline, from the preview."""
    example = site.example(id)
    if isinstance(example, bytes):
        return details_of_upload(example, region)
    if example.is_current or region:
        return Json(details_of(_on_disk(example), region_of(region)))
    found = details_of(site.collection.preview(example))
    return Json(replace(found, width=example.width, height=example.height))


@router.post("/details", response_model=Details, openapi_extra=UPLOAD)
def details_of_upload(upload: Upload, region: Box = None) -> Json:
    """The same, for the body."""
    return Json(details_of(upload, region_of(region)))


@router.get("/pictures/{id}/file", response_class=Response)
def download(site: Served, id: str) -> Response:
    """The original, as a download."""
    file = _on_disk(site.file(id))
    headers = attachment(file.path.name)
    return FileResponse(file, media_type="application/octet-stream", headers=headers)


@router.post("/pictures/{id}/reveal", status_code=204)
def reveal(site: Served, id: str, request: Request) -> None:
    """Show the file in this machine's file manager."""
    if not site.is_at_hand(request):
        raise HTTPException(403, "a file manager opens only for a page on the server's own machine")
    reveal_file(_on_disk(site.file(id)).path)


def _on_disk(file: PictureFile) -> PictureFile:
    if not file.is_current:
        raise HTTPException(404, "the file is offline, or has changed since it was indexed")
    return file
