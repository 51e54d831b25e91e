"""Keep trained self-organising maps with their collection."""

from collections.abc import Mapping

from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.som import SelfOrganisingMap
from lookalike.store.arrays import ArrayStore, Draft, Generation

RETRAIN_AFTER = 0.2
"""The share of a collection that may be added or removed before its maps are trained again."""

_KEPT = 6
_PARTS = ("weights", "scale", "cells")


def stored_maps(generation: Generation) -> dict[str, SelfOrganisingMap]:
    """The maps that still fit the collection, as `Snapshot.maps` holds them."""
    return {
        key: SelfOrganisingMap(tuple(by), *(generation[f"{key}:{part}"] for part in _PARTS))
        for key, (by, changes_then, size_then) in generation.notes.get("maps", {}).items()
        if _changes(generation) - changes_then <= RETRAIN_AFTER * size_then
    }


def keep_maps(
    arrays: ArrayStore,
    generation: Generation,
    snapshot: Snapshot,
    maps: Mapping[str, SelfOrganisingMap],
) -> None:
    """Store maps that were trained on `snapshot`, unless its rows are numbered anew by now."""
    with arrays.edit() as draft:
        if draft.notes.get("numbering") != generation.notes["numbering"]:
            return
        notes = draft.notes.setdefault("maps", {})
        for key, som in maps.items():
            notes[key] = [list(som.by), _changes(generation), len(snapshot.live)]
            for part in _PARTS:
                draft.replace(f"{key}:{part}", getattr(som, part))
        for key in list(notes)[:-_KEPT]:
            _drop(draft, key)


def _changes(generation: Generation) -> int:
    return generation.length("contents") + generation.length("dead")


def _drop(draft: Draft, key: str) -> None:
    del draft.notes["maps"][key]
    for part in _PARTS:
        draft.drop(f"{key}:{part}")
