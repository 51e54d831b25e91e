"""A collection's folders and profile in the store, and its latest view."""

import hashlib
import json
import os
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

from lookalike.catalogue.view import View
from lookalike.cores import usable_cores
from lookalike.derived.maps import kept_map
from lookalike.derived.refresh import is_current, refresh, snapshot_of, suits
from lookalike.descriptors.descriptor import Descriptor
from lookalike.descriptors.table import PROFILES, built_in, model_for
from lookalike.errors import InputError, NotIndexed
from lookalike.indexing.describing import Recipe
from lookalike.indexing.update import Progress, Report, update
from lookalike.indexing.workers import LocalWorkers, Workers
from lookalike.ranking.snapshot import Tuning
from lookalike.store.database import Database
from lookalike.store.files import Files
from lookalike.store.folders import Folder, Folders, is_within
from lookalike.store.journal import Journal
from lookalike.store.settings import Settings
from lookalike.store.shelf import Shelf

FolderPath = str | os.PathLike[str]


class Library:
    def __init__(
        self,
        folders: Sequence[FolderPath],
        profile: str | None,
        descriptors: Sequence[Descriptor],
        model: FolderPath | None,
        device: str | None,
    ) -> None:
        self.roots, self.database = _roots(folders), Database()
        self.profile = profile or self._last_profile()
        self._model, self._own = model_for(self.profile, model, device), tuple(descriptors)
        self.measure = PROFILES[self.profile].measure
        self.recipe = Recipe.of(self.profile, self._model, self._own)
        self.descriptors = {descriptor.name: descriptor for descriptor in self.recipe.descriptors}
        if len(self.descriptors) < len(self.recipe.descriptors):
            raise InputError("each descriptor needs a name of its own")
        # A query is one picture, so it may use the cores that indexing gives to many.
        self.query_model = self._model and replace(self._model, threads=min(4, usable_cores()))
        self.query_descriptors = {d.name: d for d in (*built_in(self.query_model), *self._own)}
        identity = json.dumps([self.roots, self.profile, sorted(self.descriptors)])
        self.key = hashlib.sha256(identity.encode()).hexdigest()[:20]
        self._view: View | None = None
        self._refreshing = threading.Lock()

    def update(
        self,
        exclude: Sequence[str] | None,
        threads: int | None,
        cluster: str | None,
        progress: Progress,
        remember: bool = True,
    ) -> Report:
        """Unless it is to `remember` its own, the folders keep the profile that they had."""
        if threads is not None and threads < 1:
            raise InputError("threads must be 1 or more")

        def start_workers() -> Workers:
            if cluster:
                from lookalike.indexing.cluster import ClusterWorkers

                return ClusterWorkers(cluster, self.profile, self.recipe)
            return LocalWorkers(self.recipe, Journal(self.database), threads)

        self.check_roots()
        profile = self.profile if remember else self._last_profile()
        folders = [Folders(self.database).register(r, profile, exclude) for r in self.roots]
        report = update(self.database, folders, self.recipe, start_workers, progress)
        self._latest(wait=True)
        return report

    def joined_with(self, roots: Sequence[str]) -> "Library":
        """This collection and more folders, which must have been indexed, as one."""
        model = (self._model.folder, self._model.device) if self._model else (None, None)
        Library(roots, self.profile, self._own, *model).view()
        return Library([*self.roots, *roots], self.profile, self._own, *model)

    def check_roots(self) -> None:
        """A folder that is missing must be one that the store knows, and so merely offline."""
        for root in self.roots:
            if os.path.isdir(root):
                continue
            if os.path.exists(root):
                raise InputError(f"{root} is a file, not a folder")
            parent = Folders(self.database).covering(root)
            if not parent or not (parent.path == root or Files(self.database).any_below(root)):
                raise InputError(f"there is no folder {root}")

    def view(self) -> View:
        view = self._latest(wait=False)
        if not len(view.snapshot.live) and (
            not view.folders or Files(self.database).count(view.folders)
        ):
            self.check_roots()
            if not Files(self.database).count(view.folders, self.recipe.fingerprints):
                raise NotIndexed(
                    f"{', '.join(self.roots)} is not indexed with the profile {self.profile}; "
                    "run `lookalike index`, or call update()"
                )
        return view

    def folders(self) -> list[Folder]:
        """The indexed ones. A subfolder of an indexed folder counts as indexed."""
        store, found = Folders(self.database), []
        for root in self.roots:
            if folder := store.get(root):
                found.append(folder)
            elif (parent := store.covering(root)) and Files(self.database).any_below(root):
                found.append(store.register(root, parent.profile))
        return found

    @property
    def tuning(self) -> Tuning:
        return Tuning(**Settings(self.database).get(f"tuning:{self.key}") or {})

    def keep_tuning(self, tuning: Tuning) -> None:
        Settings(self.database).put(f"tuning:{self.key}", vars(tuning), self.roots)

    def _last_profile(self) -> str:
        known = (Folders(self.database).covering(root) for root in self.roots)
        return next((folder.profile for folder in known if folder), "best")

    @cached_property
    def _shelf(self) -> Shelf:
        return Shelf(self.database, self.key, self.roots)

    def _latest(self, wait: bool) -> View:
        """While another thread or process refreshes, a search makes do with what is published."""
        if not self._refreshing.acquire(
            blocking=wait or not self._view or not len(self._view.contents)
        ):
            assert self._view
            return self._view
        try:
            folders, tuning, view = self.folders(), self.tuning, self._view
            current = view and is_current(view.generation, folders, self.recipe)
            if (
                view is None
                or not current
                or (view.folders, view.snapshot.tuning) != (folders, tuning)
            ):
                view = self._view = self._open(folders, tuning, wait)
            return view
        finally:
            self._refreshing.release()

    def _open(self, folders: Sequence[Folder], tuning: Tuning, wait: bool) -> View:
        shelf, measure = self._shelf, self.measure
        generation = shelf.published()
        usable = not wait and suits(generation, self.recipe) and generation.length("contents")
        if (
            folders
            and not is_current(generation, folders, self.recipe)
            and not (usable and shelf.is_being_edited())
        ):
            with shelf.edit() as generation:
                folders = self.folders()
                refresh(generation, self.database, folders, self.recipe, measure)
        snapshot = snapshot_of(generation, self.recipe, measure)
        snapshot.tuning, snapshot.keep_map = tuning, partial(kept_map, shelf, generation)
        return View(self.database, folders, self.recipe, generation, snapshot)


def _roots(folders: Sequence[FolderPath]) -> list[str]:
    if not folders or not all(isinstance(x, str | os.PathLike) and os.fspath(x) for x in folders):
        raise InputError("name one or more folders, each as a path")
    paths = sorted({os.path.realpath(os.path.expanduser(folder)) for folder in folders})
    return [p for p in paths if not any(p != other and is_within(p, other) for other in paths)]
