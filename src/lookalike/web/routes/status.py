"""What is indexed, and what is under way."""

from collections import Counter

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from lookalike import METHODS, Status
from lookalike.reports.download import Download, download_of
from lookalike.web.answers import Json, shape
from lookalike.web.site import Served
from lookalike.web.uploads import UPLOAD_LIMIT

router = APIRouter()


class Overview(BaseModel):
    """The folders together, and what this server can do."""

    folders: list[str]
    profile: str
    pictures: int
    skipped: int
    offline: bool
    revision: int = Field(description="Changes whenever the index does.")
    watching: bool = Field(description="Whether the server keeps the index up to date.")
    indexing: tuple[int, int] | None = Field(description="Files done and to do.")
    step: str | None = Field(description="What `indexing` counts: `model`, or a pass.")
    download: Download | None = Field(description="How far the model's download has come.")
    left: dict[str, int] = Field(description="The files that each pass has yet to do.")
    comparing: tuple[int, int] | None = Field(description="Progress while duplicates are sought.")
    error: str | None
    families: list[str]
    methods: list[str]
    upload_limit: int
    reads_words: bool = Field(description="Whether `text` can be searched for.")
    can_change: bool = Field(description="Whether files may be moved.")
    can_reveal: bool = Field(description="Whether a file manager may be opened.")


@router.get("/status", response_model=Overview)
def status(site: Served, request: Request) -> Json:
    """What is indexed, and what is under way."""
    collection, watcher = site.collection, site.watcher
    # Read first: if indexing has ended, the counts below are final.
    indexing, step = watcher.indexing, watcher.step
    folders = collection.status()
    overview = Overview.model_construct(
        folders=list(collection.folders),
        profile=collection.profile,
        pictures=sum(folder.pictures for folder in folders),
        skipped=sum(len(folder.skipped) for folder in folders),
        offline=any(folder.offline for folder in folders),
        revision=sum(folder.revision for folder in folders) + site.moves,
        watching=watcher.is_watching,
        indexing=indexing,
        step=step,
        download=download_of(collection.model) if step == "model" else None,
        left=sum((Counter(folder.left) for folder in folders), Counter[str]()),
        comparing=site.comparing,
        error=watcher.error,
        families=list(dict.fromkeys(x.family for x in collection.descriptors.values())),
        methods=list(METHODS),
        upload_limit=UPLOAD_LIMIT,
        reads_words=collection.model is not None,
        can_change=site.allows_changes,
        can_reveal=site.is_at_hand(request),
    )
    return Json(dict(overview))


@router.get("/folders", response_model=shape("Folders", folders=list[Status]))
def folders(site: Served) -> Json:
    """Each folder's status, with the files that were skipped and why."""
    return Json({"folders": site.collection.status()})
