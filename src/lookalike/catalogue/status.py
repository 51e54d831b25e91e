"""What the store holds for some folders."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from lookalike.catalogue.files import away_folders
from lookalike.pictures.formats import format_of, install_command
from lookalike.store.database import Database
from lookalike.store.files import Files
from lookalike.store.folders import Folder, Folders


@dataclass(frozen=True)
class Unread:
    """The picture files of one type that could not be read, and what would mend that, if known."""

    format: str
    count: int
    install: str | None


@dataclass(frozen=True)
class Status:
    folder: str
    profile: str
    pictures: int
    offline: bool
    revision: int
    exclude: list[str]
    unread: list[Unread]
    skipped: list[tuple[str, str]]


def status_of(database: Database, folder: Folder) -> Status:
    files = Files(database)
    skipped = sorted((folder.problems | files.problems(folder)).items())
    offline = folder.path in away_folders([folder])
    unread = count_unread(path for path, _ in skipped)
    return Status(
        folder.path,
        folder.profile,
        files.count([folder]),
        offline,
        folder.revision,
        folder.exclude,
        unread,
        skipped,
    )


def indexed_folders() -> list[Status]:
    """The status of every folder in the store."""
    database = Database()
    return [status_of(database, folder) for folder in Folders(database).all()]


def count_unread(paths: Iterable[str]) -> list[Unread]:
    counts = Counter(filter(None, map(format_of, paths)))
    return [
        Unread(format, count, install_command(format)) for format, count in counts.most_common()
    ]
