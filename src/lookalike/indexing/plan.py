"""Walk a folder, drop what has gone, and share out what is to be read among the passes."""

from collections.abc import Collection
from dataclasses import dataclass

from lookalike.indexing.changes import find_changes
from lookalike.indexing.describing import Recipe
from lookalike.indexing.passes import PICTURES
from lookalike.indexing.report import Report
from lookalike.indexing.schedule import Schedule
from lookalike.pictures.walk import Stamp, walk
from lookalike.store.database import Database
from lookalike.store.description import FACTS
from lookalike.store.files import NO_PROBLEM, Files, Known, Outcome
from lookalike.store.folders import Folders, Scope


@dataclass(frozen=True)
class Plan:
    """What one walk found.

    Attributes:
        scope: The folder.
        stamps: Of the files that are there, and may be opened.
        known: What the store had on record before.
        to_read: By the name of the pass that indexes them, newest first.
    """

    scope: Scope
    stamps: dict[str, Stamp]
    known: dict[str, Known]
    to_read: dict[str, list[tuple[str, Stamp]]]


def make_plan(
    database: Database, scope: Scope, recipe: Recipe, schedule: Schedule, report: Report
) -> Plan:
    """Walk `scope`, and commit what needs no file to be read. That is added to `report`."""
    files, folder = Files(database), scope.folder
    listing = walk(folder.path, folder.exclude, folder.anchors, scope.path, schedule.owner)
    known = files.known(scope, recipe.fingerprints | {FACTS})
    is_bare = not listing.files
    later = {path: owner for path in listing.files if (owner := schedule.owner(path)) != PICTURES}
    for path, owner in later.items():
        if owner in schedule.skipped(path):
            del listing.files[path]
    changes = find_changes(listing, known)
    to_read: dict[str, list[tuple[str, Stamp]]] = {}
    for path, stamp in changes.to_read:
        to_read.setdefault(later.get(path) or PICTURES, []).append((path, stamp))
    # A subfolder with nothing in it may be a drive that is not mounted. Its parent will tell.
    gone = [] if is_bare and scope.is_subfolder else changes.gone
    files.commit(folder, _newly_waiting(changes.to_read, later, known), gone)
    Folders(database).note_walk(scope, listing.anchors, listing.problems)
    report.removed += sum(known[path].problem is None for path in gone)
    report.skipped += listing.problems.items()
    return Plan(scope, listing.files, known, to_read)


def _newly_waiting(
    to_read: list[tuple[str, Stamp]], later: Collection[str], known: dict[str, Known]
) -> list[Outcome]:
    """The files of later passes are noted at once, so that `status` can count them."""
    return [
        Outcome(path, stamp, problem=NO_PROBLEM)
        for path, stamp in to_read
        if path in later and (path not in known or known[path].stamp != stamp)
    ]
