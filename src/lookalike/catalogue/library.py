"""Some folders and their setup in the store, and their latest view."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from lookalike.catalogue.annotating import annotate
from lookalike.catalogue.roots import check_roots, is_offline, outermost, scopes_of
from lookalike.catalogue.setup import Setup
from lookalike.catalogue.view import View
from lookalike.derived.keeper import Keeper
from lookalike.errors import NotIndexed
from lookalike.indexing.describing import Recipe
from lookalike.ranking.snapshot import Tuning
from lookalike.store.database import Database
from lookalike.store.files import Files
from lookalike.store.folders import Scope
from lookalike.store.results import Results
from lookalike.store.settings import Settings


class Library:
    """What a `Collection` reads from. It never changes the records of a folder.

    Attributes:
        database: The store.
        roots: The folders, sorted, and none inside another.
        setup: How their pictures are described.
    """

    def __init__(self, database: Database, folders: Sequence[str], setup: Setup) -> None:
        self.database, self.roots, self.setup = database, outermost(folders), setup
        self._view: View | None = None

    @cached_property
    def recipe(self) -> Recipe:
        """What is stored for each picture."""
        recipe = self.setup.recipe
        # Schema 1 did not record a descriptor's precision. Only the descriptor itself knows it.
        Results(self.database).rename(
            {f"{x.name}:{x.version}": x.fingerprint for x in recipe.descriptors}
        )
        return recipe

    def scopes(self) -> list[Scope]:
        """The roots that are indexed, themselves or as part of a folder above them."""
        return scopes_of(self.database, self.roots)

    def view(self, wait: bool = False) -> View:
        """The latest state of the collection.

        Args:
            wait: Whether to wait for arrays that another thread or process is building.

        Raises:
            NotIndexed: If no folder is indexed, or if one is not indexed with this setup.
        """
        state, view = self._keeper.latest(self.tuning, wait), self._view
        if view is None or view.state is not state:
            self._check(state.scopes, is_empty=not len(state.snapshot.live))
            annotate(self.database)
            view = self._view = View(self.database, self.recipe, state)
        return view

    @contextmanager
    def ranking(self) -> Iterator[View]:
        """The latest view, for work that may train maps. They are stored afterwards."""
        view = self.view()
        yield view
        self._keeper.keep_maps(view.state)

    def refresh(self) -> None:
        """Build the arrays for all that is committed."""
        self._keeper.latest(self.tuning, wait=True)
        annotate(self.database)

    def joined_with(self, roots: Sequence[str]) -> Library:
        """This collection and more folders, which must have been indexed, as one."""
        Library(self.database, roots, self.setup).view()
        return Library(self.database, [*self.roots, *roots], self.setup)

    @property
    def tuning(self) -> Tuning:
        """What `tune` has learned for these folders."""
        return Tuning(**Settings(self.database).get(self._tuning_key) or {})

    def keep_tuning(self, tuning: Tuning) -> None:
        """Use this tuning from now on."""
        Settings(self.database).put(self._tuning_key, vars(tuning), self.roots)

    @cached_property
    def _tuning_key(self) -> str:
        identity = json.dumps([self.roots, self.setup.profile, sorted(self.setup.descriptors)])
        return f"tuning:{hashlib.sha256(identity.encode()).hexdigest()[:20]}"

    @cached_property
    def _keeper(self) -> Keeper:
        return Keeper(self.database, self.roots, self.recipe, self.setup.base, self.scopes)

    def _check(self, scopes: Sequence[Scope], is_empty: bool) -> None:
        """A folder must not drop out of a search unseen, for want of the wanted results."""
        files, setup = Files(self.database), self.setup
        wanted = f"the profile {setup.profile}"
        wanted += f" and the model {setup.model_id}" if setup.model_id else ""
        advice = "run `lookalike index`, or call update()"
        if not scopes:
            check_roots(self.database, self.roots)
            raise NotIndexed(f"{', '.join(self.roots)} is not indexed; {advice}")
        for scope in scopes:
            is_suspect = is_empty or setup.own or not setup.is_kept_by(scope)
            if (
                is_suspect
                and files.count(scope)
                and not files.count(scope, self.recipe.fingerprints)
            ):
                if is_offline(scope):
                    advice = "it is offline, so connect it, or use it alone as it was indexed"
                raise NotIndexed(f"{scope.path} is not indexed with {wanted}; {advice}")
        if is_empty:
            check_roots(self.database, self.roots)
