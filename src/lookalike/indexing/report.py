"""What an update did."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from lookalike.pictures.formats import format_of, install_command
from lookalike.records import Record


@dataclass(frozen=True)
class Unread(Record):
    """The picture files of one format that could not be read.

    Attributes:
        format: In lower case, such as `raw`.
        count: How many files.
        install: The command that installs a reader for them, if one is missing.
    """

    format: str
    count: int
    install: str | None


@dataclass
class Report(Record):
    """What an update did.

    Attributes:
        added: Files that are new to the index.
        changed: Files that were read again, because they were touched or lacked a descriptor.
        removed: Files that have left it.
        described: Pictures that had to be decoded; a moved or copied file is not among them.
        skipped: (path, reason) for every picture file or folder that could not be read.
        left: How many files each later pass has left, by its name. Finished passes are absent.
    """

    added: int = 0
    changed: int = 0
    removed: int = 0
    described: int = 0
    skipped: list[tuple[str, str]] = field(default_factory=list)
    left: dict[str, int] = field(default_factory=dict)

    @property
    def unread(self) -> list[Unread]:
        """The skipped files, counted by format."""
        return count_unread(path for path, _ in self.skipped)


def count_unread(paths: Iterable[str]) -> list[Unread]:
    """Count skipped files by format, the commonest first."""
    counts = Counter(filter(None, map(format_of, paths)))
    return [
        Unread(format, count, install_command(format)) for format, count in counts.most_common()
    ]
