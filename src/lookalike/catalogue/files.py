"""A picture file as users see it."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Self

from lookalike.catalogue.dates import date_of
from lookalike.catalogue.notebook import thumbnails
from lookalike.catalogue.places import place_of_code
from lookalike.catalogue.roots import away_folders
from lookalike.pictures.walk import Stamp, is_within
from lookalike.records import Record
from lookalike.store.files import File
from lookalike.store.folders import Scope

_EPOCH = datetime.fromtimestamp(0, UTC)


@dataclass(frozen=True, kw_only=True, repr=False)
class PictureFile(Record):
    """An indexed file, as plain data. It can be a search's example, also while it is offline.

    Attributes:
        path: Absolute.
        id: Names this file with this content, and reveals neither.
        width, height: In pixels, upright.
        format: In lower case, from the file's content.
        size: In bytes.
        modified: When the file was last written, in UTC.
        offline: Whether its drive is away.
        sha256: The hash of its bytes, in hexadecimal.
        taken: The time of capture as the local clock showed it. This and the next three are None
            where the file does not say.
        place: Such as `Florence, Tuscany, Italy`.
        camera: Maker and model.
        duration: A film's length in seconds.
        date: What filters and sorting go by, in local time: `taken`, else a date in the name, else
            `modified`.
    """

    path: Path
    id: str
    width: int
    height: int
    format: str
    size: int
    modified: datetime
    offline: bool
    sha256: str
    taken: datetime | None = None
    place: str | None = None
    camera: str | None = None
    duration: float | None = None
    date: datetime

    @classmethod
    def of(cls, file: File, **more: Any) -> Self:
        """Make one from the store's record of a file, and the further fields of a subclass."""
        facts, place = file.facts, place_of_code(file.place)
        return cls(
            path=Path(file.path),
            id=id_of(file),
            width=file.width,
            height=file.height,
            format=file.format,
            size=file.size,
            modified=moment(file.modified),
            offline=file.offline,
            sha256=file.hash.hex(),
            taken=facts.taken,
            place=str(place) if place else None,
            camera=facts.camera,
            duration=facts.duration,
            date=date_of(file.path, file.modified, facts.taken),
            **more,
        )

    @property
    def is_current(self) -> bool:
        """Whether the file is there now, and is as it was indexed."""
        try:
            stamp = Stamp.of(os.stat(self))
        except OSError:
            return False
        return (stamp.size, moment(stamp.modified)) == (self.size, self.modified)

    @property
    def caption(self) -> str:
        """What stands under its thumbnail in a notebook."""
        return self.path.name

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r})"

    def _repr_html_(self) -> str:
        return thumbnails([self])


def id_of(file: File) -> str:
    """The `id` of a file. It starts with the content's id, so that it can be looked up."""
    digest = hashlib.sha256(os.fsencode(file.path) + file.hash).hexdigest()
    return f"{file.content}-{digest[:12]}"


def is_current(file: File) -> bool:
    """Whether a file is there now, and is as it was indexed."""
    try:
        stamp = Stamp.of(os.stat(file.path))
    except OSError:
        return False
    return (stamp.size, stamp.modified) == (file.size, file.modified)


def identity(path: str | os.PathLike[str]) -> object:
    """A value that is equal for two links to one file."""
    try:
        status = os.stat(path)
    except OSError:
        return os.fspath(path)
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def present(files: Iterable[File], scopes: Sequence[Scope]) -> list[File]:
    """Without the files that were deleted since indexing. Those that are away are marked."""
    kept, away = [], None
    for file in files:
        try:
            os.stat(file.path)
            kept.append(file)
        except FileNotFoundError, NotADirectoryError:
            away = away_folders(scopes) if away is None else away
            if any(is_within(file.path, folder) for folder in away):
                kept.append(file._replace(offline=True))
        except OSError:
            kept.append(file._replace(offline=True))
    return kept


def moment(nanoseconds: int) -> datetime:
    """A time that the file system gives, in UTC."""
    return _EPOCH + timedelta(microseconds=nanoseconds // 1000)
