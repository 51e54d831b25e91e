"""Hand out a collection's latest snapshot, and build its arrays when they have fallen behind."""

import hashlib
import json
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from lookalike.derived.eviction import evict
from lookalike.derived.maps import keep_maps
from lookalike.derived.refresh import is_current, refresh, snapshot_of, stored_keypoints, suits
from lookalike.indexing.describing import Recipe
from lookalike.ranking.snapshot import Snapshot, Tuning
from lookalike.store.arrays import ArrayStore, Generation
from lookalike.store.database import Database
from lookalike.store.folders import Scope
from lookalike.store.results import Results


@dataclass(frozen=True, eq=False)
class State:
    """A collection at one moment.

    Attributes:
        scopes: Its indexed folders.
        generation: Its stored arrays.
        snapshot: The same, as rankers see them.
        stored_maps: The keys of the snapshot's maps that the store has too.
    """

    scopes: Sequence[Scope]
    generation: Generation
    snapshot: Snapshot
    stored_maps: set[str] = field(default_factory=set)


class Keeper:
    """The derived arrays of one collection. Threads may share it.

    Args:
        database: The store.
        roots: The collection's folders.
        recipe: What is stored for each picture.
        base: The descriptors that the neighbour graph is built on.
        scopes: Reads the folders' present records.
    """

    def __init__(
        self,
        database: Database,
        roots: Sequence[str],
        recipe: Recipe,
        base: Sequence[str],
        scopes: Callable[[], Sequence[Scope]],
    ) -> None:
        identity = json.dumps([roots, sorted(recipe.fingerprints), base])
        key = hashlib.sha256(identity.encode()).hexdigest()[:20]
        self._arrays = ArrayStore(database, key, roots)
        self._database, self._recipe, self._base, self._scopes = database, recipe, base, scopes
        self._state: State | None = None
        self._refreshing = threading.Lock()

    def latest(self, tuning: Tuning, wait: bool) -> State:
        """The collection's state. It is the same object for as long as nothing changes.

        Args:
            tuning: What its snapshot is to hold.
            wait: Whether to wait while another thread or process builds the arrays. A search
                makes do with those that are published.
        """
        state = self._state
        if state is None or wait or not len(state.snapshot.order):
            self._refreshing.acquire()
        elif not self._refreshing.acquire(blocking=False):
            return state
        try:
            scopes, state = self._scopes(), self._state
            if (
                state is None
                or not is_current(state.generation, scopes, self._recipe)
                or (state.scopes, state.snapshot.tuning) != (scopes, tuning)
            ):
                state = self._state = self._open(scopes, tuning, wait)
            return state
        finally:
            self._refreshing.release()

    def keep_maps(self, state: State) -> None:
        """Store the maps that rankers have trained on a state's snapshot."""
        maps = state.snapshot.maps.copy()
        new = {key: som for key, som in maps.items() if key not in state.stored_maps}
        if new and not self._arrays.is_being_edited():
            state.stored_maps.update(new)
            keep_maps(self._arrays, state.generation, state.snapshot, new)

    def _open(self, scopes: Sequence[Scope], tuning: Tuning, wait: bool) -> State:
        generation = self._arrays.published()
        is_usable = not wait and suits(generation, self._recipe) and generation.length("contents")
        is_behind = scopes and not is_current(generation, scopes, self._recipe)
        if is_behind and not (is_usable and self._arrays.is_being_edited()):
            is_new = not generation.manifest
            with self._arrays.edit() as generation:
                scopes = self._scopes()
                refresh(generation, self._database, scopes, self._recipe, self._base)
            if is_new:
                evict(self._database, self._arrays.key)
        snapshot = snapshot_of(generation, self._recipe, self._base)
        snapshot.tuning, results = tuning, Results(self._database)
        snapshot.keypoints = partial(stored_keypoints, results, self._recipe, generation)
        return State(scopes, generation, snapshot, set(snapshot.maps))
