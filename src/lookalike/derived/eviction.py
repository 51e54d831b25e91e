"""Remove the derived arrays that are no longer used. They can always be built again."""

import time
from contextlib import suppress

from lookalike.errors import StoreError
from lookalike.store.arrays import array_stores
from lookalike.store.database import Database
from lookalike.store.folders import Folders

UNUSED_SECONDS = 30 * 24 * 3600
"""How long the arrays of a subfolder or of a combination of folders outlive their last use."""


def evict(database: Database, in_use: str) -> None:
    """Keep the latest arrays of each indexed folder, and about as many bytes again of others.

    Args:
        database: The store.
        in_use: The key of the arrays that were just built, which stay whatever their size.
    """
    usage = {arrays: arrays.usage() for arrays in array_stores(database)}
    unserved = [[folder.path] for folder in Folders(database).all() if folder.holds_files]
    others, essential_bytes = [], 0
    for arrays in sorted(usage, key=usage.__getitem__, reverse=True):
        if arrays.roots in unserved:
            unserved.remove(arrays.roots)
            essential_bytes += usage[arrays][1]
        elif arrays.key != in_use:
            others.append(arrays)
    room = max([essential_bytes, *(size for _, size in usage.values())])
    for arrays in others:
        last_used, size = usage[arrays]
        if size <= room and time.time() - last_used < UNUSED_SECONDS:
            room -= size
        elif not arrays.is_being_edited():
            with suppress(StoreError):  # Windows keeps mapped files; a later call takes them.
                arrays.remove()
