"""Compare a walk with what the store knows."""

from collections.abc import Mapping
from dataclasses import dataclass

from lookalike.indexing.reading import reader_version, why_unopened
from lookalike.pictures.walk import Listing, Stamp, lineage
from lookalike.store.files import Known


@dataclass(frozen=True)
class Changes:
    """What an update must do.

    Attributes:
        to_read: Files that are new, touched or lack a result, newest first.
        gone: Files that have been deleted or are now left out.
    """

    to_read: list[tuple[str, Stamp]]
    gone: list[str]


def find_changes(listing: Listing, known: Mapping[str, Known]) -> Changes:
    """A file that failed is read again only once it, the decoders or its permissions change."""
    reader, offline = reader_version(), set(listing.offline)

    def is_current(path: str, stamp: Stamp) -> bool:
        old = known.get(path)
        if old is None or old.stamp != stamp:
            return False
        if old.problem is None:
            return old.hash is None
        return old.reader == reader if old.reader else why_unopened(path) == old.problem

    to_read = [item for item in listing.files.items() if not is_current(*item)]
    missing = known.keys() - listing.files.keys()
    gone = [path for path in missing if offline.isdisjoint(lineage(path))]
    return Changes(sorted(to_read, key=lambda item: (-item[1].modified, item[0])), gone)
