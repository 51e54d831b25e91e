"""The contract of a pass: slow work on some contents, done once all pictures are searchable."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from lookalike.indexing.describing import Recipe
from lookalike.store.database import Database
from lookalike.store.folders import Scope

PICTURES = "pictures"
"""The name of the first pass, which finds and describes pictures. It cannot be skipped."""


class Task(NamedTuple):
    """One content that a pass has yet to do.

    Attributes:
        content: Its id.
        path: A file that holds it.
        arguments: Given to `Pass.work` after the recipe. They must pickle.
    """

    content: int
    path: str
    arguments: tuple[Any, ...] = ()


class Pass[T](ABC):
    """A pass keeps its own record of what it has done, so a run that was cut short resumes.

    Indexing runs `work` on threads or a cluster, shows the progress, commits every few seconds,
    and leaves out files that are offline or have changed. Add a subclass to `table.PASSES`.

    Attributes:
        name: What `skip`, `passes` and the progress call it.
        database: The store.
        recipe: What the collection computes for each picture.
    """

    name: ClassVar[str]

    def __init__(self, database: Database, recipe: Recipe) -> None:
        self.database, self.recipe = database, recipe

    def by_default(self) -> bool:
        """Whether it runs in a folder for which the user has never said what to skip."""
        return True

    @staticmethod
    def claims(name: str) -> bool:
        """Whether a file of this name is indexed at the start of this pass, and not before."""
        return False

    @abstractmethod
    def pending(self, scope: Scope) -> Sequence[Task]:
        """What is yet to do, the most useful first."""

    def left(self, scope: Scope) -> int:
        """The length of `pending`. Each search asks, so it should be quick."""
        return len(self.pending(scope))

    @staticmethod
    @abstractmethod
    def work(path: str, recipe: Recipe, /, *arguments: Any) -> T:
        """Compute the result for one file, and decode only through `run_in_worker`.

        It runs on a thread of the calling process, or on a cluster with a copy of the file.

        Raises:
            UnreadablePicture: The fault lies with this file, which is not tried again.
            LookalikeError: It lies with no file, and ends the run. After any other error, the file
                is named, and waits for the next run.
        """

    @abstractmethod
    def save(self, content: int, result: T) -> None:
        """Keep a result, and mark the content as done. Called inside a transaction."""

    @abstractmethod
    def save_failure(self, content: int, reason: str) -> None:
        """Mark a content as not to be tried again. Called inside a transaction."""

    @abstractmethod
    def erase(self, scope: Scope) -> None:
        """Delete its results, now that the user skips it. Called inside a transaction."""
