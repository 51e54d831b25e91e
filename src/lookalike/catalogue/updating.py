"""Update a collection: record its folders, index them, and note what they keep from now on."""

import logging
import os
from collections.abc import Callable, Sequence

from lookalike.arguments import check_count, check_type
from lookalike.catalogue.library import Library
from lookalike.catalogue.roots import check_roots
from lookalike.catalogue.setup import DEFAULT_PROFILE, Setup
from lookalike.encoders.encoder import Encoder
from lookalike.indexing.passes import PICTURES
from lookalike.indexing.report import Report
from lookalike.indexing.schedule import Schedule, pass_names
from lookalike.indexing.update import Progress, Update
from lookalike.indexing.workers import LocalWorkers, Workers
from lookalike.pictures.walk import is_within
from lookalike.store.files import Files
from lookalike.store.folders import Folders, Scope

log = logging.getLogger(__name__)


def update_library(
    library: Library,
    exclude: Sequence[str] | None,
    threads: int | None,
    cluster: str | None,
    progress: Progress,
    remember: bool = True,
    *,
    skip: Sequence[str] | None = None,
    passes: Sequence[str] | None = None,
    on_pass: Callable[[str], None] | None = None,
) -> Report:
    """Do the work of `Collection.update`.

    Args:
        library: The collection.
        exclude: The folders' patterns from now on; None keeps the last.
        skip: The passes that they skip from now on; None keeps the last.
        threads, cluster, progress, passes, on_pass: See `Collection.update`.
        remember: False leaves the folders with the profile and model that they had or would get.
    """
    if threads is not None:
        check_count("threads", threads, least=1)
    check_type("cluster", cluster, str | None, "an address")
    check_type("on_pass", on_pass, Callable | None, "a function of a name")  # type: ignore[arg-type]
    passes = None if passes is None else pass_names(passes, PICTURES)
    database, setup, recipe = library.database, library.setup, library.recipe
    check_roots(database, library.roots)
    scopes = _registered(library, exclude, remember)
    unsettled = list(scopes) if remember else []

    def start_workers() -> Workers:
        if remember:
            _explain_borrowing(library, scopes)
        if cluster:
            from lookalike.indexing.cluster import ClusterWorkers

            model = setup.model if isinstance(setup.model, Encoder) else setup.model_id
            return ClusterWorkers(cluster, setup.profile, model, setup.own, recipe)
        return LocalWorkers(recipe, threads)

    def publish() -> None:
        while unsettled:
            _remember(library, unsettled.pop(0))
        library.refresh()

    if skip is not None:
        for scope in scopes:
            Schedule(database, recipe).skip(scope, skip)
    update = Update(database, recipe, start_workers, progress, on_pass or (lambda name: None))
    return update.run(scopes, passes, publish)


def _registered(library: Library, exclude: Sequence[str] | None, remember: bool) -> list[Scope]:
    folders, setup = Folders(library.database), library.setup
    profile, model = (setup.profile, setup.model_id) if remember else (DEFAULT_PROFILE, None)
    for root in library.roots:
        folders.register(root, profile, model, exclude)
    for folder in folders.all():
        is_related = any(
            is_within(folder.path, root) or is_within(root, folder.path) for root in library.roots
        )
        if is_related and os.path.isdir(folder.path):
            folders.absorb(folder)
    return library.scopes()


def _is_named_for(scope: Scope, setup: Setup) -> bool:
    """Whether the user has asked for this setup, and it does not just come from another folder."""
    keeps_model = scope.model is None or setup.model_id in (None, scope.model)
    is_first_model = scope.model is None and scope.profile == setup.profile
    return setup.names_model or is_first_model or (setup.names_profile and keeps_model)


def _explain_borrowing(library: Library, scopes: Sequence[Scope]) -> None:
    setup = library.setup
    for scope in scopes:
        if not setup.is_kept_by(scope) and not _is_named_for(scope, setup):
            log.warning(
                "%s keeps %s. To be used with the first folder, it is described with %s too.",
                scope.path,
                _in_words(scope.profile, scope.model),
                _in_words(setup.profile, setup.model_id),
            )


def _remember(library: Library, scope: Scope) -> None:
    """A folder moves on only once all its pictures can, or its offline ones would vanish."""
    setup, files = library.setup, Files(library.database)
    if setup.is_kept_by(scope) or not _is_named_for(scope, setup):
        return
    if files.count(scope, library.recipe.fingerprints) == files.count(scope):
        Folders(library.database).remember(scope, setup.profile, setup.model_id or scope.model)
    else:
        kept = _in_words(scope.profile, scope.model)
        log.warning("%s keeps %s, because some of its pictures are offline.", scope.path, kept)


def _in_words(profile: str, model: str | None) -> str:
    return f"the profile {profile}" + (f" of {model}" if model and profile != "classic" else "")
