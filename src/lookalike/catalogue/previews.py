"""The small JPEG that the store keeps of each picture."""

from lookalike.indexing.describing import PREVIEW
from lookalike.store.database import Database
from lookalike.store.results import Results


def stored_preview(database: Database, sha256: str) -> bytes | None:
    """The preview of the file with this hash; None if the store has forgotten it."""
    results = Results(database)
    content = results.content_of(bytes.fromhex(sha256))
    return results.values(PREVIEW, [content]).get(content) if content else None
