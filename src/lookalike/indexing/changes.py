"""Compare a walk with what the store knows."""

from collections.abc import Mapping
from dataclasses import dataclass

from lookalike.indexing.reading import reader_version
from lookalike.pictures.walk import Listing, Stamp, is_within
from lookalike.store.files import Known


@dataclass(frozen=True)
class Changes:
    to_read: list[tuple[str, Stamp]]
    """Newest first."""
    gone: list[str]


def find_changes(listing: Listing, known: Mapping[str, Known]) -> Changes:
    reader = reader_version()

    def is_current(path: str, stamp: Stamp) -> bool:
        old = known.get(path)
        if old is None or old.stamp != stamp:
            return False
        return old.reader == reader if old.problem else old.hash is None

    to_read = [item for item in listing.files.items() if not is_current(*item)]
    missing = known.keys() - listing.files.keys()
    gone = [path for path in missing if not any(is_within(path, away) for away in listing.offline)]
    return Changes(sorted(to_read, key=lambda item: (-item[1].modified, item[0])), gone)
