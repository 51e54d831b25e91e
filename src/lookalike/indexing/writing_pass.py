"""The pass that reads the writing in pictures and documents."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lookalike.encoders.reader import READER_VERSION, load_reader
from lookalike.encoders.worth_reading import classifier_of
from lookalike.indexing.describing import Recipe
from lookalike.indexing.passes import Pass, Task
from lookalike.pictures.pages import DOCUMENT_FORMATS, MOST_PAGES, legible_side, own_words
from lookalike.pictures.pool import decode_in_worker, run_in_worker
from lookalike.pictures.words import Word
from lookalike.store.folders import Scope
from lookalike.store.marks import Marks, Unmarked
from lookalike.store.results import Results
from lookalike.store.writing import Writing

_BLOCK = 5000  # Vectors that are in memory at once.


class WritingPass(Pass[list[Word]]):
    """Reads what the embedding takes for writing. Asked to run without one, it reads everything."""

    name = "writing"

    def by_default(self) -> bool:
        """Only where an encoder of words can tell what is worth reading."""
        return _can_choose(self.recipe)

    def pending(self, scope: Scope) -> list[Task]:
        """What is worth reading, the likeliest first. All else is marked as done."""
        unmarked, likeliness = self._marks.unmarked(scope), dict[int, float]()
        for start in range(0, len(unmarked), _BLOCK):
            likeliness |= self._likeliness(unmarked[start : start + _BLOCK])
        if plain := [content for content, margin in likeliness.items() if margin <= 0]:
            with self.database.transaction():
                self._marks.mark(plain)
        chosen = [each for each in unmarked if likeliness.get(each.content, 0) > 0]
        return [
            Task(x.content, x.path, (x.format, x.frames, legible_side(x.format, x.width, x.height)))
            for x in sorted(chosen, key=lambda each: -likeliness[each.content])
        ]

    def left(self, scope: Scope) -> int:
        """How many files are yet to be read, or to be found not worth reading."""
        return self._marks.left(scope)

    @staticmethod
    def work(path: str, recipe: Recipe, /, *arguments: Any) -> list[Word]:
        """The words of a file, given its format, its number of pages and the size to read at."""
        format, frames, side = arguments
        words = run_in_worker(own_words, path, frames) if format == "pdf" else []
        pages: Sequence[int] = [1]
        if format in DOCUMENT_FORMATS:
            has_text = {word.page for word in words}
            scanned = [n for n in range(1, min(frames, MOST_PAGES) + 1) if n not in has_text]
            pages = list(_worth_reading(path, scanned, recipe))
        for page in pages:
            words += load_reader()(decode_in_worker(path, side=side, page=page).rgb, page)
        return sorted(words, key=lambda word: word.page or 0)

    def save(self, content: int, result: list[Word]) -> None:
        """See `Pass.save`."""
        Writing(self.database).put(content, result)
        self._marks.mark([content])

    def save_failure(self, content: int, reason: str) -> None:
        """See `Pass.save_failure`."""
        self._marks.mark([content])

    def erase(self, scope: Scope) -> None:
        """See `Pass.erase`. Titles and captions were not read, so they stay."""
        Writing(self.database).erase(self._marks.unmark(scope))

    @cached_property
    def _marks(self) -> Marks:
        return Marks(self.database, self.name, READER_VERSION)

    def _likeliness(self, unmarked: Sequence[Unmarked]) -> dict[int, float]:
        """Above zero for what is to be read. A content without an embedding yet is left out."""
        found = {each.content: 1.0 for each in unmarked}
        if self.recipe.encoder and _can_choose(self.recipe):
            meaning = next(x for x in self.recipe.descriptors if x.name == "meaning")
            values = Results(self.database).values(meaning.fingerprint, found)
            classify = classifier_of(self.recipe.encoder)
            margins = classify(meaning.parse(list(values.values()))).tolist() if values else []
            found = dict(zip(values, margins, strict=True))
        for each in unmarked:
            if each.format == "pdf" or (each.format in DOCUMENT_FORMATS and each.frames > 1):
                found[each.content] = np.inf  # Its first page does not speak for the others.
        return found


def _can_choose(recipe: Recipe) -> bool:
    """Only a calibrated encoder is known to understand free text."""
    return bool(recipe.encoder and recipe.encoder.embed_words and recipe.encoder.calibration)


def _worth_reading(path: str, pages: Sequence[int], recipe: Recipe) -> Iterator[int]:
    encoder = recipe.encoder if _can_choose(recipe) else None
    for page in pages:
        if (
            not encoder
            or classifier_of(encoder)(
                np.asarray(encoder.embed_pictures([decode_in_worker(path, page=page)]))
            )[0]
            > 0
        ):
            yield page
