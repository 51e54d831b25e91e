"""Set spare files aside, and put them back. Only a plan that has been shown is carried out."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import get_type_hints

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from lookalike import Held, Outcome, Plan
from lookalike.web.answers import Json, shape
from lookalike.web.routes.duplicates import comparing
from lookalike.web.site import Served, Site

router = APIRouter()
Planned = shape("Plan", **get_type_hints(Plan), bytes=int)
Done = shape("Outcome", **get_type_hints(Outcome), bytes=int)


class Cleaning(BaseModel):
    """The arguments of `Collection.clean`, by id."""

    copies: bool = False
    keep: list[str] = Field([], description="Files that must stay. Unknown ids are passed over.")
    chosen: list[list[str]] | None = Field(None, description="Groups, each with its keeper first.")


class Approval(BaseModel):
    """The id that came with a plan."""

    id: str


class Restoring(BaseModel):
    """One run of cleaning; by default all."""

    run: str | None = None


@router.post("/clean/plan", response_model=shape("Proposal", id=str, plan=Planned))
def plan(site: Served, cleaning: Cleaning) -> Json:
    """What cleaning would move. Nothing is moved."""
    groups = cleaning.chosen
    chosen = None if groups is None else [list(map(site.file, group)) for group in groups]
    keep, id = [], secrets.token_hex(8)
    for each in cleaning.keep:
        with suppress(KeyError):
            keep.append(site.collection.picture(each))
    with comparing(site) as progress:
        made = site.collection.clean(
            copies=cleaning.copies, keep=keep, chosen=chosen, progress=progress
        )
    site.plans[id] = made
    return Json({"id": id, "plan": made})


@router.post("/clean/apply", response_model=Done)
def apply(site: Served, approval: Approval) -> Json:
    """Carry out a plan, once."""
    with _moving(site):
        return Json(site.plans.get(approval.id, once=True).apply())


@router.get("/clean/held", response_model=shape("HeldFiles", files=list[Held]))
def held(site: Served) -> Json:
    """The files that are set aside."""
    return Json({"files": site.collection.held()})


@router.post("/clean/restore", response_model=Done)
def restore(site: Served, restoring: Restoring) -> Json:
    """Put files back."""
    with _moving(site):
        return Json(site.collection.restore(restoring.run))


@contextmanager
def _moving(site: Site) -> Iterator[None]:
    if not site.allows_changes:
        raise HTTPException(403, "this server may not move files; start it with --allow-changes")
    try:
        yield
    finally:
        site.moves += 1
        site.watcher.wake()
