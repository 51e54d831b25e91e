"""The pass that describes the shots of films, and the pages of documents and animations."""

from functools import cached_property
from typing import Any

from lookalike.descriptors.descriptor import Descriptor
from lookalike.descriptors.table import PROFILES
from lookalike.indexing.describing import Recipe
from lookalike.indexing.passes import Pass, Task
from lookalike.pictures.films import film_stills
from lookalike.pictures.formats import FILM_FORMATS, film_format_of
from lookalike.pictures.pages import page_stills
from lookalike.pictures.picture import Picture
from lookalike.pictures.pool import POOL
from lookalike.pictures.pool.pool import PATIENCE_SECONDS
from lookalike.pictures.preview import make_preview, open_preview
from lookalike.store.folders import Scope
from lookalike.store.live_photos import is_live_film
from lookalike.store.marks import Marks
from lookalike.store.moments import Moment, Moments

_VERSION = 1  # Raise it when other frames would be chosen.
_BATCH = 8
_MOST_SECONDS = 3600


def moment_descriptors(recipe: Recipe) -> list[Descriptor]:
    """Those that are stored for each moment. Edges and colours tell like frames apart."""
    names = ("meaning", "edges", "palette") if recipe.encoder else PROFILES["classic"].base
    return [descriptor for descriptor in recipe.descriptors if descriptor.name in names]


class FilmsPass(Pass[list[Moment]]):
    """Indexes film files, and then the moments of every content that has more than one frame."""

    name = "films"

    @staticmethod
    def claims(name: str) -> bool:
        """Whether the name is a film's."""
        return film_format_of(name) is not None

    def pending(self, scope: Scope) -> list[Task]:
        """Newest first. The film of a Live Photo is marked as done, since its still is found."""
        unmarked = self._marks.unmarked(scope)
        if live := {x.content for x in unmarked if is_live_film(self.database, x.path, x.duration)}:
            with self.database.transaction():
                self._marks.mark(live)
        return [
            Task(x.content, x.path, (x.format, x.frames, x.duration))
            for x in unmarked
            if x.content not in live
        ]

    def left(self, scope: Scope) -> int:
        """See `Pass.left`."""
        return self._marks.left(scope)

    @staticmethod
    def work(path: str, recipe: Recipe, /, *arguments: Any) -> list[Moment]:
        """The moments of a file, given its format, its number of frames and its duration."""
        format, frames, duration = arguments
        if is_film := format in FILM_FORMATS:
            seconds = min(2 * PATIENCE_SECONDS + (duration or 0), _MOST_SECONDS)
            stills = POOL.run(film_stills, [path], seconds=seconds)
        else:
            stills = POOL.run(page_stills, [path, format, frames], seconds=5 * PATIENCE_SECONDS)
        moments = []
        for start in range(0, len(stills), _BATCH):
            batch = stills[start : start + _BATCH]
            pixels = [open_preview(still.jpeg) for still in batch]
            pictures = [Picture(rgb, (rgb.shape[1], rgb.shape[0])) for rgb in pixels]
            encoded = {x.fingerprint: x.encode(pictures) for x in moment_descriptors(recipe)}
            for number, (position, _) in enumerate(batch):
                page, time = (None, round(position, 3)) if is_film else (int(position), None)
                values = {fingerprint: each[number] for fingerprint, each in encoded.items()}
                moments.append(Moment(page, time, make_preview(pictures[number]), values))
        return moments

    def save(self, content: int, result: list[Moment]) -> None:
        """See `Pass.save`."""
        Moments(self.database).put(content, result)
        self._marks.mark([content])

    def save_failure(self, content: int, reason: str) -> None:
        """The file is then found by its first frame alone."""
        self._marks.mark([content])

    def erase(self, scope: Scope) -> None:
        """See `Pass.erase`."""
        Moments(self.database).erase(self._marks.unmark(scope))

    @cached_property
    def _marks(self) -> Marks:
        version = " ".join(
            [str(_VERSION), *(x.fingerprint for x in moment_descriptors(self.recipe))]
        )
        return Marks(self.database, self.name, version, with_frames=True)
