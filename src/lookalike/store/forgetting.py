"""Remove what the store holds: at the user's word, or once no file has needed it for long."""

import json
import os
import time

from lookalike.pictures.walk import is_within
from lookalike.store.arrays import array_stores
from lookalike.store.database import Database
from lookalike.store.folders import Folders, path_range
from lookalike.store.writing import Writing

ORPHAN_SECONDS = 30 * 24 * 3600
"""How long results outlive their last file, so that a picture on the move is described once."""

_UNUSED = "NOT EXISTS (SELECT 1 FROM files WHERE content = contents.id)"


def forget(database: Database, root: str) -> int:
    """Erase every trace of the pictures under `root`. Gives the number of files forgotten."""
    run, below = database.run, "path > ? AND path < ?"
    with database.transaction():
        [(count,)] = run(f"SELECT count(DISTINCT path) FROM files WHERE {below}", *path_range(root))
        run(f"DELETE FROM files WHERE {below}", *path_range(root))
        run(f"DELETE FROM folders WHERE path = ? OR {below}", os.fsencode(root), *path_range(root))
        for parent in Folders(database).all():
            if is_within(root, parent.path):
                problems = {p: why for p, why in parent.problems.items() if not is_within(p, root)}
                run(
                    "UPDATE folders SET revision = revision + 1, removals = removals + 1,"
                    " problems = ? WHERE id = ?",
                    json.dumps(problems),
                    parent.id,
                )
        run(f"DELETE FROM contents WHERE {_UNUSED}")
        Writing(database).compact()
        run(
            f"DELETE FROM distinct_files WHERE {below} OR (path = x'' AND hash NOT IN"
            " (SELECT hash FROM contents))",
            *path_range(root),
        )
        for key, roots in run("SELECT key, roots FROM settings"):
            if any(is_within(path, root) for path in json.loads(roots)):
                run("DELETE FROM settings WHERE key = ?", key)
    for arrays in array_stores(database):
        if any(is_within(path, root) or is_within(root, path) for path in arrays.roots):
            arrays.erase()
    database.scrub()
    return int(count)


def expire_orphans(database: Database) -> None:
    """Delete the results that no file has needed for `ORPHAN_SECONDS`."""
    expired, cutoff = "SELECT content FROM orphans WHERE since < ?", time.time() - ORPHAN_SECONDS
    if database.run(f"{expired} LIMIT 1", cutoff):
        with database.transaction():
            database.run(f"DELETE FROM contents WHERE id IN ({expired}) AND {_UNUSED}", cutoff)
            database.run("DELETE FROM orphans WHERE since < ?", cutoff)
