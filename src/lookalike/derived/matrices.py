"""Keep a collection's rows in step with the files of its folders.

A row is one distinct content, and keeps its number until the arrays are compacted. They are
`contents` (ids), `editions`, `order` (the start of each hash, for ties), `dead` (tombstones), and
one matrix for each column.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lookalike.arrays import Array, Mask
from lookalike.store.arrays import Draft, Generation
from lookalike.store.database import Database
from lookalike.store.files import Files
from lookalike.store.folders import Scope
from lookalike.store.results import Results

_BLOCK = 8192
_EDITIONS = 1 << 20
"""A content's id times this, plus its edition, names one state of its results."""
_TOLERATED_TOMBSTONES = 64


class Column(NamedTuple):
    """One stored result that becomes a matrix."""

    fingerprint: str
    parse: Callable[[Sequence[bytes]], Array]
    """From stored values to rows of the matrix."""


def revisions(scopes: Sequence[Scope]) -> dict[str, list[int]]:
    """By path: the record that holds each scope, its commits, and those that took rows away."""
    return {x.path: [x.folder.id, x.folder.revision, x.folder.removals] for x in scopes}


def alive(generation: Generation) -> Mask:
    """Which rows have no tombstone."""
    mask = np.ones(generation.length("contents"), bool)
    if "dead" in generation:
        mask[generation["dead"]] = False
    return mask


def synchronise(
    draft: Draft,
    database: Database,
    scopes: Sequence[Scope],
    columns: Mapping[str, Column],
    fingerprints: Collection[str],
) -> None:
    """Add and bury rows. Without removals, only files committed since the last call are read."""
    seen = draft.notes.get("revisions", {})
    only_grew = seen.keys() == revisions(scopes).keys() and all(
        (id, removals) == (scope.folder.id, scope.folder.removals)
        for scope in scopes
        for id, _, removals in [seen[scope.path]]
    )
    files, found = Files(database), []
    for scope in scopes:
        found += files.contents(scope, fingerprints, seen[scope.path][1] if only_grew else -1)
    wanted = np.unique(np.array(found, np.int64).reshape(-1, 2) @ [_EDITIONS, 1])
    if "editions" in draft and not only_grew:
        draft.append("dead", np.flatnonzero(alive(draft) & ~np.isin(draft["editions"], wanted)))
        if draft.length("dead") > max(_TOLERATED_TOMBSTONES, draft.length("contents") // 3):
            draft.clear()
    if "editions" in draft:
        wanted = wanted[~np.isin(wanted, draft["editions"][alive(draft)])]
    for start in range(0, len(wanted), _BLOCK):
        editions = {key // _EDITIONS: key for key in wanted[start : start + _BLOCK].tolist()}
        _append(draft, Results(database), editions, columns)
    draft.notes["revisions"] = revisions(scopes)


def _append(
    draft: Draft, results: Results, editions: Mapping[int, int], columns: Mapping[str, Column]
) -> None:
    contents = list(editions)
    values = {name: results.values(c.fingerprint, contents) for name, c in columns.items()}
    # Read last: a content that `forget` took meanwhile is missing here too.
    hashes = {content: hash for content, (hash, _) in results.headers(contents).items()}
    if not (contents := sorted(hashes, key=hashes.__getitem__)):
        return
    draft.append("contents", np.array(contents, np.int64))
    draft.append("editions", np.array([editions[content] for content in contents], np.int64))
    draft.append("order", np.array([int.from_bytes(hashes[c][:8]) for c in contents], np.uint64))
    for name, column in columns.items():
        draft.append(name, column.parse([values[name][content] for content in contents]))
