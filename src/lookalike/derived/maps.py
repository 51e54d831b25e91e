"""Keep trained self-organising maps with their collection."""

from collections.abc import Callable

from lookalike.ranking.snapshot import Snapshot
from lookalike.ranking.som import MapOptions, SelfOrganisingMap
from lookalike.store.shelf import Generation, Shelf

RETRAIN_AFTER = 0.2
"""The share of a collection that may be added or removed before its maps are trained again."""

_KEPT = 6
_PARTS = ("weights", "scale", "cells")


def kept_map(
    shelf: Shelf,
    generation: Generation,
    snapshot: Snapshot,
    options: MapOptions,
    train: Callable[[], SelfOrganisingMap],
) -> SelfOrganisingMap:
    """The stored map with any new rows placed on it, or a new one if too much has changed."""
    key, changes = repr(options), generation.length("contents") + generation.length("dead")
    if trained := generation.notes.get("maps", {}).get(key):
        changes_then, size_then = trained
        if changes - changes_then <= RETRAIN_AFTER * size_then:
            stored = SelfOrganisingMap(options.by, *(generation[f"{key}:{x}"] for x in _PARTS))
            return stored.extended(snapshot.vectors)
    som = train()
    if not shelf.is_being_edited():
        with shelf.edit() as draft:
            if draft.notes.get("numbering") == generation.notes["numbering"]:
                maps = draft.notes.setdefault("maps", {})
                maps[key] = [changes, len(snapshot.live)]
                for part in _PARTS:
                    draft.replace(f"{key}:{part}", getattr(som, part))
                for old in list(maps)[:-_KEPT]:
                    del maps[old]
                    for part in _PARTS:
                        draft.drop(f"{old}:{part}")
    return som
