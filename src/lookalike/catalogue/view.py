"""One pinned state of a collection: its snapshot, and the way from rows back to files."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from lookalike.arrays import Array, Rows
from lookalike.caching import Cached
from lookalike.catalogue.files import present
from lookalike.copies.thumbnail import Thumbnail
from lookalike.derived.keeper import State
from lookalike.derived.runs import runs_of
from lookalike.indexing.describing import PREVIEW, Recipe
from lookalike.pictures.formats import FILM_FORMATS
from lookalike.store.database import Database
from lookalike.store.files import File, Files
from lookalike.store.live_photos import is_live_film
from lookalike.store.results import Results


class View(Cached):
    """A collection at one moment. Later commits do not change it.

    Attributes:
        database: The store.
        recipe: What is stored for each picture.
        state: What the keeper handed out. `scopes`, `generation` and `snapshot` are its parts.
        roots: The paths of the scopes.
    """

    def __init__(self, database: Database, recipe: Recipe, state: State) -> None:
        self.database, self.recipe, self.state = database, recipe, state
        self.scopes, self.generation, self.snapshot = state.scopes, state.generation, state.snapshot
        self.roots = [scope.path for scope in state.scopes]

    @cached_property
    def contents(self) -> Array:
        """Each row's content id."""
        return (
            self.generation["contents"] if self.generation.length("contents") else np.zeros(0, int)
        )

    @cached_property
    def postings(self) -> list[Array]:
        """The sorted runs of the inverted index of keypoints."""
        return runs_of(self.generation, "postings") or [np.zeros(0, np.uint64)]

    @cached_property
    def listing(self) -> tuple[list[File], Rows]:
        """Every file in order of path, and its row."""
        files = Files(self.database).all(self.scopes, self.recipe.fingerprints)
        live = self.snapshot.live
        row_of = dict(zip(self.contents[live].tolist(), live.tolist(), strict=True))
        files = [file for file in files if file.content in row_of and self._is_shown(file)]
        return files, np.array([row_of[file.content] for file in files], int)

    def row_of(self, contents: Rows | int) -> Rows:
        """The live row of each content id; -1 where there is none."""
        return np.asarray(self._row_by_content.take(contents, mode="clip"))

    def rows_of(self, contents: Iterable[int]) -> list[int]:
        """The live rows that hold any of these contents."""
        rows = [row for content in contents for row in np.flatnonzero(self.contents == content)]
        return [int(row) for row in rows if self.snapshot.alive[row]]

    def neighbours(self, row: int, by: str | None = None) -> list[int]:
        """The nearest by the base, in its order or in that of one weighed descriptor."""
        if (lists := self.snapshot.lists) is None:
            return []
        rows = lists.neighbours[record := lists.latest[row]]
        if by:
            distances = lists.distances[record, :, self.snapshot.automatic.index(by)]
            rows = rows[distances.argsort(kind="stable")]
        return [x for x in rows.tolist() if x >= 0]

    def files_of(self, rows: Sequence[int]) -> list[list[File]]:
        """The files of each row."""
        contents = self.contents[list(rows)].tolist()
        found: dict[int, list[File]] = {content: [] for content in contents}
        for file in Files(self.database).holding(self.scopes, contents):
            if self._is_shown(file):
                found[file.content].append(file)
        return [found[content] for content in contents]

    def present(self, files: Iterable[File]) -> list[File]:
        """Without the files that were deleted since indexing. Those that are away are marked."""
        return present(files, self.scopes)

    def thumbnails(self, rows: Sequence[int]) -> dict[int, Thumbnail]:
        """What the store holds to verify each row as a copy."""
        results, contents = Results(self.database), self.contents[list(rows)].tolist()
        previews, keypoints = (
            results.values(PREVIEW, contents),
            results.values(self.recipe.keypoints, contents),
        )
        headers, facts = results.headers(contents), results.facts(contents)
        return {
            row: Thumbnail(previews[c], keypoints[c], (x.width, x.height), x.transparent, facts[c])
            for row, c in zip(rows, contents, strict=True)
            if c in facts and (x := headers[c][1])
        }

    @cached_property
    def _row_by_content(self) -> Rows:
        live = self.snapshot.live
        rows = np.full(int(self.contents.max(initial=0)) + 2, -1, np.int32)
        rows[self.contents[live]] = live
        return rows

    def _is_shown(self, file: File) -> bool:
        """The film of a Live Photo is its still's companion, and no picture of its own."""
        is_film = file.format in FILM_FORMATS
        return not (is_film and is_live_film(self.database, file.path, file.facts.duration))
