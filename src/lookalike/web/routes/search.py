"""Search, examples that are uploaded for it, and the map."""

import hashlib
from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from lookalike import Hit, Mosaic, PictureFile, read_picture
from lookalike.errors import NotIndexed
from lookalike.web.answers import Json, shape
from lookalike.web.parameters import Box, Page, region_of
from lookalike.web.routes.pictures import Pictures
from lookalike.web.site import Served
from lookalike.web.uploads import PREFIX, UPLOAD, Upload

router = APIRouter()
Hits = shape("Hits", hits=list[Hit])
Example = shape("Example", id=str, width=int, height=int)

_MOST_EXAMPLES = 100


class Search(Page):
    """The arguments of `Collection.search`."""

    like: list[str] = Field([], max_length=_MOST_EXAMPLES, description="Ids of examples.")
    unlike: list[str] = Field([], max_length=_MOST_EXAMPLES, description="Ids to keep away from.")
    text: str | None = None
    without: str | None = None
    colour: str | None = None
    region: Box = None
    inside: bool = False
    matches: bool = False
    sort: Literal["score", "date"] = "score"
    by: list[str] = Field([], description="Families or descriptors, each perhaps with =WEIGHT.")
    method: str = "auto"
    set: list[str] = Field([], description="Options of the method, as OPTION=VALUE.")
    distinct: bool = False


class Arrangement(BaseModel):
    """Which map."""

    by: list[str] = []
    size: int = 0


class Marking(Arrangement):
    """A map, and the example whose cell is to be marked."""

    like: str | None = None
    region: Box = None


@router.get("/search", response_model=Hits)
def search(site: Served, query: Annotated[Search, Query()]) -> Json:
    """Search by pictures, words, a colour or filters."""
    return search_by_upload(site, query, b"")


@router.post("/search", response_model=Hits, openapi_extra=UPLOAD)
def search_by_upload(site: Served, query: Annotated[Search, Query()], upload: Upload) -> Json:
    """The same, with the body as the first example."""
    uploaded: list[bytes | PictureFile] = [upload] if upload else []
    hits: list[Hit] = []
    with suppress(NotIndexed):
        hits = site.collection.search(
            [*uploaded, *map(site.example, query.like)],
            query.start + query.k,
            text=query.text,
            without=query.without,
            unlike=list(map(site.example, query.unlike)),
            region=region_of(query.region),
            colour=query.colour,
            inside=query.inside,
            matches=query.matches,
            sort=query.sort,
            by=query.by,
            method=query.method,
            options={name: value for name, _, value in (x.partition("=") for x in query.set)},
            where=query.filter(),
            distinct=query.distinct,
        )
    return Json({"hits": hits[query.start :]})


@router.post("/uploads", response_model=Example, openapi_extra=UPLOAD)
def hold_upload(site: Served, upload: Upload) -> Json:
    """Hold the body in memory, if it is a picture. Its id serves wherever an example's does."""
    id = PREFIX + hashlib.sha256(upload).hexdigest()[:20]
    answer = _described(id, upload)
    site.uploads[id] = upload
    return answer


@router.get("/uploads/{id}", response_model=Example)
def held_upload(site: Served, id: str) -> Json:
    """The size of an upload, or the status 410 once newer ones have pushed it out."""
    return _described(id, site.uploads.get(id))


def _described(id: str, upload: bytes) -> Json:
    width, height = read_picture(upload).size
    return Json({"id": id, "width": width, "height": height})


@router.get("/map", response_model=Mosaic)
def mosaic(site: Served, query: Annotated[Marking, Query()]) -> Json:
    """The self-organising map, with the cell of the picture `like` marked."""
    return mosaic_by_upload(site, query, b"")


@router.post("/map", response_model=Mosaic, openapi_extra=UPLOAD)
def mosaic_by_upload(site: Served, query: Annotated[Marking, Query()], upload: Upload) -> Json:
    """The same, with the cell of the body marked."""
    example = upload or (site.example(query.like) if query.like else None)
    with suppress(NotIndexed):
        return Json(site.collection.map(query.by, query.size, example, region_of(query.region)))
    return Json(Mosaic(0, []))


@router.get("/map/{row}/{column}", response_model=Pictures)
def cell(site: Served, row: int, column: int, query: Annotated[Arrangement, Query()]) -> Json:
    """The pictures in one cell."""
    return Json({"pictures": site.collection.cell(row, column, query.by, query.size)})
