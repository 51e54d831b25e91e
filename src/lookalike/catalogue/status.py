"""What the store holds for some folders."""

from dataclasses import dataclass

from lookalike.catalogue.roots import is_offline, scopes_of
from lookalike.catalogue.setup import Setup
from lookalike.descriptors.table import PROFILES
from lookalike.errors import ModelError
from lookalike.indexing.describing import Recipe
from lookalike.indexing.report import Unread, count_unread
from lookalike.indexing.schedule import Schedule
from lookalike.pictures.walk import is_within
from lookalike.records import Record
from lookalike.store.database import Database
from lookalike.store.files import Files
from lookalike.store.folders import Folders, Scope


@dataclass(frozen=True)
class Status(Record):
    """What the store holds for one folder.

    Attributes:
        folder: Its path.
        profile: The profile that it keeps.
        model: The id of the encoder that it keeps; None if its profile has none.
        pictures: How many of its files are indexed.
        offline: Whether it is out of reach now.
        revision: Grows whenever its index changes.
        exclude: The patterns of what is left out.
        unread: The skipped files, counted by format.
        skipped: (path, reason) for every file or folder that could not be read.
        skip: The passes that are left out.
        left: How many files each later pass has left, by its name. Finished passes are absent.
    """

    folder: str
    profile: str
    model: str | None
    pictures: int
    offline: bool
    revision: int
    exclude: list[str]
    unread: list[Unread]
    skipped: list[tuple[str, str]]
    skip: list[str]
    left: dict[str, int]


def status_of(database: Database, scope: Scope) -> Status:
    """The status of an indexed folder, or of a subfolder of one."""
    files, folder = Files(database), scope.folder
    problems = {path: why for path, why in folder.problems.items() if is_within(path, scope.path)}
    skipped = sorted((problems | files.problems(scope)).items())
    model = scope.model if PROFILES[scope.profile].has_encoder else None
    schedule = Schedule(database, _kept_recipe(scope.profile, model))
    return Status(
        folder=scope.path,
        profile=scope.profile,
        model=model,
        pictures=files.count(scope),
        offline=is_offline(scope),
        revision=folder.revision,
        exclude=folder.exclude,
        unread=count_unread(path for path, _ in skipped),
        skipped=skipped,
        skip=schedule.skipped(scope.path),
        left=schedule.left(scope),
    )


def _kept_recipe(profile: str, model: str | None) -> Recipe:
    try:
        return Setup(profile, model).recipe
    except ModelError:  # A user's encoder, or a model folder that is away.
        return Setup(profile, None).recipe


def indexed_folders() -> list[Status]:
    """Give the status of every folder in the store, in order of path.

    Raises:
        StoreError: If the store cannot be opened.
    """
    database = Database()
    paths = [folder.path for folder in Folders(database).all()]
    return [status_of(database, scope) for scope in scopes_of(database, paths)]
