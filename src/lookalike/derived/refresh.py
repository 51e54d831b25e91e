"""Bring all that is derived for a collection in step with its files."""

import secrets
from collections.abc import Sequence

import numpy as np

from lookalike.arrays import Array, Rows
from lookalike.derived import compressed, matrices
from lookalike.derived.maps import stored_maps
from lookalike.derived.part_index import part_index, refresh_part_index
from lookalike.derived.postings import postings_of
from lookalike.derived.runs import add_to_runs
from lookalike.descriptors.keypoints import parse_keypoints
from lookalike.descriptors.parts import parse_bits, parse_boxes
from lookalike.indexing.describing import Recipe
from lookalike.ranking.lists import NeighbourLists
from lookalike.ranking.neighbours import build_lists, outdated_rows
from lookalike.ranking.parts import PartTable
from lookalike.ranking.snapshot import Snapshot
from lookalike.store.arrays import Draft, Generation
from lookalike.store.database import Database
from lookalike.store.folders import Scope
from lookalike.store.results import Results

LAYOUT_VERSION = 3
"""Raise it when derived arrays change in meaning. They are then built again."""

_LIST_PARTS = ("owners", "neighbours", "distances")
_BLOCK = 16384


def is_current(generation: Generation, scopes: Sequence[Scope], recipe: Recipe) -> bool:
    """Whether the arrays hold all that is committed for these scopes."""
    revisions = generation.notes.get("revisions")
    return suits(generation, recipe) and revisions == matrices.revisions(scopes)


def suits(generation: Generation, recipe: Recipe) -> bool:
    """Whether the arrays were built from the results of this recipe."""
    return generation.notes.get("recipe") == _signature(recipe)


def refresh(
    draft: Draft,
    database: Database,
    scopes: Sequence[Scope],
    recipe: Recipe,
    base: Sequence[str],
) -> None:
    """Add and bury rows, then extend the postings, the index and the neighbour lists."""
    if not suits(draft, recipe):
        draft.clear()
    columns = {
        f"vectors:{d.name}": matrices.Column(d.fingerprint, d.parse) for d in recipe.descriptors
    }
    if recipe.parts:
        columns["part bits"] = matrices.Column(recipe.parts, parse_bits)
        columns["part boxes"] = matrices.Column(recipe.parts, parse_boxes)
    dead_before = draft.length("dead")
    matrices.synchronise(draft, database, scopes, columns, recipe.fingerprints)
    first_new = draft.notes.get("rows", 0)
    draft.notes.setdefault("numbering", secrets.token_hex(8))
    draft.notes |= {"recipe": _signature(recipe), "rows": draft.length("contents")}
    if draft.length("contents"):
        _refresh_postings(draft, Results(database), recipe, first_new)
        if recipe.parts:
            refresh_part_index(draft)
        _refresh_index(draft, snapshot_of(draft, recipe, base))
        _refresh_lists(
            draft,
            snapshot_of(draft, recipe, base),
            first_new,
            draft.length("dead") > dead_before,
        )


def snapshot_of(generation: Generation, recipe: Recipe, base: Sequence[str]) -> Snapshot:
    """The arrays as rankers see them."""
    descriptors = {descriptor.name: descriptor for descriptor in recipe.descriptors}
    if "contents" not in generation:
        return Snapshot(descriptors, {}, np.zeros(0, np.uint64), np.zeros(0, bool), base)
    vectors = {name: generation[f"vectors:{name}"] for name in descriptors}
    snapshot = Snapshot(descriptors, vectors, generation["order"], matrices.alive(generation), base)
    if "owners" in generation:
        snapshot.lists = NeighbourLists(*(generation[part] for part in _LIST_PARTS))
    if "index" in generation:
        key, covered = generation.file_of("index"), generation.notes["indexed"]
        stored = compressed.StoredIndex(key, covered, generation["index"])
        snapshot.index = compressed.CompressedIndex(stored, snapshot)
    if recipe.parts:
        bits, boxes = generation["part bits"], generation["part boxes"]
        snapshot.parts = PartTable(bits, boxes, part_index(generation))
    snapshot.calibration = recipe.encoder.calibration if recipe.encoder else None
    snapshot.maps = stored_maps(generation)
    return snapshot


def stored_keypoints(
    results: Results, recipe: Recipe, generation: Generation, rows: Rows
) -> list[Array]:
    """The keypoints of each of some rows; none for one that has been forgotten meanwhile."""
    contents = generation["contents"][rows].tolist()
    stored = results.values(recipe.keypoints, contents)
    return [parse_keypoints(stored.get(content, b"")) for content in contents]


def _signature(recipe: Recipe) -> list[object]:
    automatic = [descriptor.name for descriptor in recipe.descriptors if descriptor.automatic]
    return [LAYOUT_VERSION, sorted(recipe.fingerprints), automatic]


def _refresh_postings(draft: Draft, results: Results, recipe: Recipe, first_new: int) -> None:
    for start in range(first_new, draft.length("contents"), _BLOCK):
        rows = np.arange(start, min(start + _BLOCK, draft.length("contents")))
        keypoints = stored_keypoints(results, recipe, draft, rows)
        add_to_runs(draft, "postings", postings_of(keypoints, start))


def _refresh_index(draft: Draft, snapshot: Snapshot) -> None:
    rows, covered = len(snapshot.order), draft.notes.get("indexed", 0)
    if compressed.is_worthwhile(snapshot) and rows - covered > compressed.MAX_TAIL:
        old = draft["index"] if covered else None
        draft.replace("index", compressed.build_index(snapshot, old))
        draft.notes["indexed"] = rows


def _refresh_lists(draft: Draft, snapshot: Snapshot, first_new: int, died: bool) -> None:
    new = snapshot.live[snapshot.live >= first_new]
    if not len(new) and not died:
        return
    lists, rows = snapshot.lists, snapshot.live
    if lists:
        rows = outdated_rows(snapshot, lists, new, died)
    if len(rows) == len(snapshot.live):
        for part in _LIST_PARTS:
            draft.drop(part)
    elif lists and len(lists.owners) > 3 * len(snapshot.live) // 2:
        current = lists.of(np.setdiff1d(snapshot.live, rows).astype(np.int32))
        for part in _LIST_PARTS:
            draft.replace(part, getattr(current, part))
    measure = dict.fromkeys(snapshot.base, 1.0)
    for start in range(0, len(rows), _BLOCK):
        built = build_lists(snapshot, rows[start : start + _BLOCK], measure, snapshot.automatic)
        for part in _LIST_PARTS:
            draft.append(part, getattr(built, part))
