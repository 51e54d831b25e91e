"""A picture file as users see it."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from lookalike.pictures.walk import is_away
from lookalike.store.files import File
from lookalike.store.folders import Folder, is_within


@dataclass(frozen=True)
class PictureFile:
    """An indexed file. It can be given to `search` as an example, also while it is offline."""

    record: File = field(repr=False)
    offline: bool = False

    @property
    def path(self) -> Path:
        return Path(self.record.path)

    @property
    def id(self) -> str:
        """Names this file with this content, and reveals neither."""
        digest = hashlib.sha256(os.fsencode(self.record.path) + self.record.hash).hexdigest()
        return f"{self.record.content}-{digest[:12]}"

    @property
    def width(self) -> int:
        return self.record.width

    @property
    def height(self) -> int:
        return self.record.height

    @property
    def format(self) -> str:
        return self.record.format

    @property
    def size(self) -> int:
        """In bytes."""
        return self.record.size

    @property
    def modified(self) -> datetime:
        return datetime.fromtimestamp(max(0, self.record.modified) / 1e9, UTC)

    @property
    def is_current(self) -> bool:
        """Whether the file is there now, and is as it was indexed."""
        try:
            status = os.stat(self)
        except OSError:
            return False
        return (status.st_size, status.st_mtime_ns) == (self.size, self.record.modified)

    def __fspath__(self) -> str:
        return self.record.path

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.record.path!r})"

    def as_dict(self) -> dict[str, object]:
        names = ("id", "width", "height", "format", "size", "offline")
        return {"path": self.record.path, **{name: getattr(self, name) for name in names}}


def identity(path: str | os.PathLike[str]) -> object:
    """Equal for two links to one file."""
    try:
        status = os.stat(path)
    except OSError:
        return os.fspath(path)
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def present(files: Iterable[File], folders: Sequence[Folder]) -> list[PictureFile]:
    """Without the files that were deleted since indexing. Those that are away are marked."""
    kept, away = [], None
    for file in files:
        try:
            os.stat(file.path)
            kept.append(PictureFile(file))
        except (FileNotFoundError, NotADirectoryError):
            away = away_folders(folders) if away is None else away
            if any(is_within(file.path, folder) for folder in away):
                kept.append(PictureFile(file, offline=True))
        except OSError:
            kept.append(PictureFile(file, offline=True))
    return kept


def away_folders(folders: Sequence[Folder]) -> list[str]:
    return [
        path
        for folder in folders
        for path, anchor in ({folder.path: ""} | folder.anchors).items()
        if is_away(path, anchor, folder.path)
    ]
