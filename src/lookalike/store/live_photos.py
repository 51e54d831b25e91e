"""Tell the short film that a phone saves beside a still from a film in its own right."""

import os

from lookalike.pictures.formats import format_of
from lookalike.store.database import Database

_MOST_SECONDS = 5  # Phones record up to three or four.


def is_live_film(database: Database, path: str, duration: float | None) -> bool:
    """Whether a file is a short film with an indexed picture of the same name beside it."""
    if duration is None or duration > _MOST_SECONDS:
        return False
    stem = os.fsencode(os.path.splitext(path)[0])
    found = database.run(
        "SELECT path FROM files WHERE path > ? AND path < ? AND +content IS NOT NULL",
        stem + b".",
        stem + b"/",  # The character after the dot.
    )
    return any(os.path.splitext(x)[0] == stem and format_of(os.fsdecode(x)) for (x,) in found)
