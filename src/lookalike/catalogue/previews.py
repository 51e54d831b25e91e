"""The small JPEG that the store keeps of each picture."""

from lookalike.indexing.describing import PREVIEW
from lookalike.store.database import Database
from lookalike.store.moments import Moments
from lookalike.store.results import Results


def stored_preview(
    database: Database, sha256: str, page: int | None = None, time: float | None = None
) -> bytes | None:
    """The preview of the file with this hash; None if the store has forgotten it.

    With a page or a time, it is that of the page or of the nearest moment, if those are stored.
    """
    results = Results(database)
    content = results.content_of(bytes.fromhex(sha256))
    if content and (moment := Moments(database).preview(content, page, time)):
        return moment
    return results.values(PREVIEW, [content]).get(content) if content else None
