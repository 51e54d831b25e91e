"""Where the work on files is done: the contract, and this machine."""

from collections.abc import Callable, Sequence
from typing import Protocol

from lookalike.cores import usable_cores
from lookalike.indexing.describing import Recipe
from lookalike.pictures.pool import start_worker


class Workers(Protocol):
    """Runs functions of files.

    Attributes:
        capacity: How many calls of `run` to keep going at once.
    """

    capacity: int

    def prepare(self, announce: Callable[[], None]) -> None:
        """Fetch and load the model if need be, after a call of `announce`. Ctrl-C can stop it."""

    def run[T](self, work: Callable[..., T], paths: Sequence[str], *arguments: object) -> T:
        """Give `work(paths, recipe, *arguments)`, where the paths may be those of copies.

        Raises:
            UnreadablePicture: One of the files could not be got to a worker, or killed it.
        """

    def close(self) -> None:
        """Let go of the workers."""


class LocalWorkers:
    """Threads of this process. Each waits for a worker process, or runs the model."""

    def __init__(self, recipe: Recipe, threads: int | None) -> None:
        self._recipe = recipe
        self._prepare = recipe.encoder.prepare if recipe.encoder else None
        # The spare thread fills the gaps in which others wait for a disk or the interpreter.
        self.capacity = threads or usable_cores() + 1

    def prepare(self, announce: Callable[[], None]) -> None:
        """See `Workers`."""
        start_worker()
        if prepare := self._prepare:
            self._prepare = None
            announce()
            prepare()

    def run[T](self, work: Callable[..., T], paths: Sequence[str], *arguments: object) -> T:
        """See `Workers`."""
        return work(paths, self._recipe, *arguments)

    def close(self) -> None:
        """The pool of processes stays, for searches."""
