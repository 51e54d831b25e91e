"""What cleaning reports: spare files, held files, and what became of them."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from lookalike.records import Record


@dataclass(frozen=True, kw_only=True)
class Spare(Record):
    """A file that another makes unnecessary.

    Attributes:
        path: Where the file lies among the pictures, or lay before it was moved.
        kept: The file that stands in for it. None for a held file whose journal is lost.
        size: In bytes.
        reason: Why it is spare; in a list named `left`, why it was not moved.
        sha256: The hash that the file had when it was judged.
        kept_sha256: The same for the kept file.
    """

    path: Path
    kept: Path | None
    size: int
    reason: str
    sha256: str
    kept_sha256: str


@dataclass(frozen=True, kw_only=True)
class Held(Spare):
    """A spare file in a holding folder.

    Attributes:
        held_at: Where it lies now.
        run: Names the cleaning that moved it. Later runs sort after earlier ones.
        moved: When that was, in UTC.
    """

    held_at: Path
    run: str
    moved: datetime


@dataclass(frozen=True, kw_only=True)
class Outcome(Record):
    """What cleaning, restoring or emptying did.

    Attributes:
        files: The files that were moved.
        left: Those that were not, each with the reason.
        run: After a cleaning that moved anything, the name that `restore` takes to undo it.
    """

    files: tuple[Spare, ...]
    left: tuple[Spare, ...]
    run: str | None = None

    @property
    def bytes(self) -> int:
        """The size of the files that were moved."""
        return sum(file.size for file in self.files)

    def as_dict(self) -> dict[str, object]:
        """Give the fields and `bytes`, ready for JSON."""
        return super().as_dict() | {"bytes": self.bytes}
