"""Keep a shelf's rows in step with the files of its folders.

A row is one distinct content, and keeps its number until the shelf is compacted. The arrays are
`contents` (ids), `order` (the start of each hash, for ties), `dead` (tombstones), and one matrix
for each column.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lookalike.arrays import Array, Mask
from lookalike.store.database import Database
from lookalike.store.files import Files
from lookalike.store.folders import Folder
from lookalike.store.results import Results
from lookalike.store.shelf import Draft, Generation

_BLOCK = 8192
_TOLERATED_TOMBSTONES = 64


class Column(NamedTuple):
    fingerprint: str
    parse: Callable[[Sequence[bytes]], Array]
    """From stored values to rows of the matrix."""


def revisions(folders: Sequence[Folder]) -> list[list[int]]:
    return [[folder.id, folder.revision, folder.removals] for folder in folders]


def alive(generation: Generation) -> Mask:
    mask = np.ones(generation.length("contents"), bool)
    if "dead" in generation:
        mask[generation["dead"]] = False
    return mask


def synchronise(
    draft: Draft,
    database: Database,
    folders: Sequence[Folder],
    columns: Mapping[str, Column],
    fingerprints: Collection[str],
) -> None:
    """Add and bury rows. Without removals, only files committed since the last call are read."""
    seen = {id: (revision, removals) for id, revision, removals in draft.notes.get("revisions", [])}
    only_grew = len(seen) == len(folders) and all(
        folder.id in seen and seen[folder.id][1] == folder.removals for folder in folders
    )
    files = Files(database)
    found = [files.contents(f, fingerprints, seen[f.id][0] if only_grew else -1) for f in folders]
    wanted = np.unique(
        np.concatenate([np.zeros(0, np.int64), *(np.array(x, np.int64) for x in found)])
    )
    if "contents" in draft and not only_grew:
        draft.append("dead", np.flatnonzero(alive(draft) & ~np.isin(draft["contents"], wanted)))
        if draft.length("dead") > max(_TOLERATED_TOMBSTONES, draft.length("contents") // 3):
            draft.clear()
    if "contents" in draft:
        wanted = wanted[~np.isin(wanted, draft["contents"][alive(draft)])]
    for start in range(0, len(wanted), _BLOCK):
        _append(draft, Results(database), wanted[start : start + _BLOCK].tolist(), columns)
    draft.notes["revisions"] = revisions(folders)


def _append(
    draft: Draft, results: Results, contents: list[int], columns: Mapping[str, Column]
) -> None:
    values = {name: results.values(c.fingerprint, contents) for name, c in columns.items()}
    # Read last: a content that `forget` took meanwhile is missing here too.
    hashes = {content: hash for content, (hash, _) in results.facts(contents).items()}
    if not (contents := sorted(hashes, key=hashes.__getitem__)):
        return
    draft.append("contents", np.array(contents, np.int64))
    draft.append("order", np.array([int.from_bytes(hashes[c][:8]) for c in contents], np.uint64))
    for name, column in columns.items():
        draft.append(name, column.parse([values[name][content] for content in contents]))
