"""Status, search and the map."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query

from lookalike import Hit, PictureFile
from lookalike.catalogue.mosaic import Mosaic
from lookalike.errors import NotIndexed
from lookalike.ranking.methods import METHODS
from lookalike.web import schemas
from lookalike.web.requests import UPLOAD, UPLOAD_LIMIT, Served, Upload
from lookalike.web.schemas import Json

router = APIRouter()
By = Annotated[list[str], Query(default_factory=list)]


@router.get("/status", response_model=schemas.Status)
def status(site: Served) -> Json:
    """What is indexed, and what is under way."""
    collection = site.collection
    folders = collection.status()
    return Json({
        "folders": collection.folders,
        "profile": collection.profile,
        "pictures": sum(folder.pictures for folder in folders),
        "skipped": sum(len(folder.skipped) for folder in folders),
        "offline": any(folder.offline for folder in folders),
        "revision": sum(folder.revision for folder in folders),
        "indexing": site.watcher.indexing,
        "comparing": site.comparing,
        "error": site.watcher.error,
        "families": list(dict.fromkeys(x.family for x in collection.descriptors.values())),
        "methods": list(METHODS),
        "upload_limit": UPLOAD_LIMIT,
    })  # fmt: skip


@router.get("/search", response_model=schemas.Hits)
def search(site: Served, query: Annotated[schemas.Search, Query()]) -> Json:
    """Search by indexed pictures, words or a colour."""
    return search_by_upload(site, query, b"")


@router.post("/search", response_model=schemas.Hits, openapi_extra=UPLOAD)
def search_by_upload(
    site: Served, query: Annotated[schemas.Search, Query()], upload: Upload
) -> Json:
    """The same, with the body as one more example."""
    likes: list[bytes | PictureFile] = [upload] if upload else []
    hits: list[Hit] = []
    with suppress(NotIndexed):
        hits = site.collection.search(
            [*likes, *map(site.file, query.like)],
            query.start + query.k,
            text=query.text,
            unlike=list(map(site.file, query.unlike)),
            region=[int(x) for x in query.region.split(",")] if query.region else None,
            colour=query.colour,
            by=query.by,
            method=query.method,
            options={name: value for name, _, value in (x.partition("=") for x in query.set)},
            where=query.filter(),
            distinct=query.distinct,
        )
    return Json({"hits": [hit.as_dict() for hit in hits[query.start :]]})


@router.get("/map", response_model=schemas.Map)
def mosaic(site: Served, by: By, size: int = 0, like: str | None = None) -> Json:
    """The self-organising map, with the cell of the picture `like` marked."""
    return mosaic_by_upload(site, by, b"", size, like)


@router.post("/map", response_model=schemas.Map, openapi_extra=UPLOAD)
def mosaic_by_upload(
    site: Served, by: By, upload: Upload, size: int = 0, like: str | None = None
) -> Json:
    """The same, with the cell of the body marked."""
    found = Mosaic(0, [])
    with suppress(NotIndexed):
        found = site.collection.map(by, size, upload or (site.file(like) if like else None))
    return Json(found.as_dict())


@router.get("/map/{row}/{column}", response_model=schemas.Pictures)
def cell(site: Served, row: int, column: int, by: By, size: int = 0) -> Json:
    """The pictures in one cell."""
    return Json(
        {"pictures": [file.as_dict() for file in site.collection.cell(row, column, by, size)]}
    )
