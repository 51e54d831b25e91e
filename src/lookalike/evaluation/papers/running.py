"""Index what a paper's experiment needs, and run it."""

from dataclasses import replace

from lookalike.arguments import check_count
from lookalike.catalogue.library import Library
from lookalike.catalogue.updating import update_library
from lookalike.errors import InputError
from lookalike.evaluation.papers import abdulsalam, paik
from lookalike.evaluation.papers.reproduction import Reproduction
from lookalike.indexing.update import Progress

_PAPERS = {
    "clipart": (paik.reproduce_clipart, 20, ()),
    "textures": (abdulsalam.reproduce_textures, 5, tuple(abdulsalam.UNPREPARED)),
}
"""Each protocol, its usual number of draws, and the descriptors that only it needs."""


def reproduce(
    library: Library,
    paper: str,
    draws: int | None,
    seed: int,
    threads: int | None,
    progress: Progress,
) -> Reproduction:
    """Do the work of `Collection.reproduce`."""
    if paper not in list(_PAPERS):
        raise InputError(f"no paper '{paper}'; choose from {', '.join(_PAPERS)}")
    protocol, usual_draws, descriptors = _PAPERS[paper]
    draws = usual_draws if draws is None else draws
    check_count("draws", draws, least=1)
    check_count("seed", seed)
    setup = replace(library.setup, own=descriptors, own_base=())
    library = Library(library.database, library.roots, setup)
    update_library(library, None, threads, None, progress, remember=False)
    return protocol(library.view(), draws, seed, progress)
