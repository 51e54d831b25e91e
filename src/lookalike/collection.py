"""The public facade."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import TYPE_CHECKING

from lookalike.arrays import Array
from lookalike.catalogue import browsing
from lookalike.catalogue.files import PictureFile
from lookalike.catalogue.filters import Filter
from lookalike.catalogue.library import FolderPath, Library
from lookalike.catalogue.mosaic import Mosaic, files_in_cell, make_mosaic
from lookalike.catalogue.status import Status, status_of
from lookalike.descriptors.descriptor import Descriptor
from lookalike.descriptors.table import resolve
from lookalike.duplicates.groups import Group, find_duplicates
from lookalike.indexing.update import Progress, Report
from lookalike.pictures.decode import Source
from lookalike.ranking.methods import By, make_ranker
from lookalike.ranking.ranker import Ranker
from lookalike.ranking.som import MapOptions
from lookalike.search.examples import resolve_example
from lookalike.search.hits import Hit
from lookalike.search.searching import Request, Search
from lookalike.store.folders import is_within
from lookalike.store.forgetting import forget
from lookalike.store.settings import Settings

if TYPE_CHECKING:
    from lookalike.evaluation.evaluate import Evaluation
    from lookalike.evaluation.tuning import TuningReport

Examples = Source | Sequence[Source] | None


def _quietly(done: int, total: int) -> None:
    """Show no progress."""


class Collection:
    """The pictures under one or more folders. Threads may share one.

    Args:
        profile: `best`, `fast` or `classic`. By default the one last indexed with, else `best`.
        exclude: Shell patterns of files and folders to leave out. By default the last ones used.
        descriptors: Descriptors of your own, beside the profile's.
        model: A folder with a copy of the model, instead of the download.
        device: An ONNX Runtime provider, such as `cuda`. By default `cpu`.
    """

    def __init__(
        self,
        *folders: FolderPath,
        profile: str | None = None,
        exclude: Sequence[str] | None = None,
        descriptors: Sequence[Descriptor] = (),
        model: FolderPath | None = None,
        device: str | None = None,
    ) -> None:
        self.library = Library(folders, profile, descriptors, model, device)
        self.folders, self.profile = self.library.roots, self.library.profile
        self.descriptors = self.library.descriptors
        self._exclude = [exclude] if isinstance(exclude, str) else exclude

    def update(
        self,
        *,
        threads: int | None = None,
        cluster: str | None = None,
        progress: Progress = _quietly,
    ) -> Report:
        """Index new and changed files, newest first, and drop deleted ones."""
        return self.library.update(self._exclude, threads, cluster, progress)

    def search(
        self,
        examples: Examples = None,
        k: int | None = 20,
        *,
        text: str | None = None,
        unlike: Examples = None,
        region: Sequence[int] | None = None,
        colour: str | None = None,
        by: By | None = None,
        method: str | Ranker = "auto",
        options: Mapping[str, object] | None = None,
        where: Filter | None = None,
        distinct: bool = False,
    ) -> list[Hit]:
        """The best `k` indexed pictures, or all for None. It never updates the index."""
        likes, unlikes = _listed(examples), _listed(unlike)
        request = Request(likes, unlikes, text, colour, region, where or Filter(), distinct)
        ranker = make_ranker(method, self.descriptors, by, options)
        return Search(self.library, request, ranker).hits(k)

    def duplicates(
        self, against: "Collection | FolderPath | None" = None, *, progress: Progress = _quietly
    ) -> list[Group]:
        """Groups of identical files and edited copies; with `against`, those that span both."""
        if against is None:
            return find_duplicates(self.library.view(), None, progress)
        other = (against if isinstance(against, Collection) else Collection(against)).folders
        both = self.library.joined_with(other)
        return find_duplicates(both.view(), lambda p: any(is_within(p, x) for x in other), progress)

    def mark_distinct(self, files: Sequence[PictureFile], distinct: bool = True) -> None:
        """Remember that no two of `files` are duplicates; with False, take that back."""
        pairs = set(combinations([file.record.hash for file in files], 2))
        Settings(self.library.database).distinguish(pairs, distinct)

    def evaluate(
        self,
        methods: Sequence[str] | Mapping[str, str | Ranker] = (),
        labels: FolderPath | None = None,
        *,
        k: int = 10,
        progress: Progress = _quietly,
    ) -> "Evaluation":
        """Score methods against class subfolders, a CSV file of labels, or TREC qrels."""
        from lookalike.evaluation.evaluate import evaluate

        return evaluate(self.library, methods, labels, k, progress)

    def tune(
        self, labels: FolderPath | None = None, *, progress: Progress = _quietly
    ) -> "TuningReport":
        """Learn weights and features from labels, and keep those that win on left-out pictures."""
        from lookalike.evaluation.tuning import tune

        return tune(self.library, labels, progress)

    def map(self, by: Sequence[str] = (), size: int = 0, example: Source | None = None) -> Mosaic:
        """The collection on a self-organising map, arranged by `by` or else by overall look."""
        view, descriptors = self.library.view(), self.library.query_descriptors
        marked = (
            None if example is None else resolve_example(example, None, view, descriptors).example
        )
        return make_mosaic(view, self._map_options(by, size), marked)

    def cell(
        self, row: int, column: int, by: Sequence[str] = (), size: int = 0
    ) -> list[PictureFile]:
        """The pictures in one cell of that map."""
        view = self.library.view()
        return view.present(files_in_cell(view, self._map_options(by, size), (row, column)))

    def pictures(
        self, where: Filter | None = None, start: int = 0, count: int | None = None
    ) -> list[PictureFile]:
        """Indexed files, newest first."""
        return browsing.page(self.library, where or Filter(), start, count)

    def picture(self, id: str) -> PictureFile:
        """The file with this `id`. Raises KeyError if the collection does not hold it."""
        return browsing.find(self.library, id)

    def preview(self, file: PictureFile) -> bytes:
        """A small JPEG from the store."""
        return browsing.preview(self.library, file)

    def export(self) -> dict[str, Array]:
        """`paths`, and for each descriptor a matrix with one row for each path."""
        return browsing.export(self.library.view())

    def status(self) -> list[Status]:
        """One entry for each of the folders that has been indexed."""
        return [status_of(self.library.database, folder) for folder in self.library.folders()]

    def forget(self) -> int:
        """Erase these folders from the store, and count their files. No picture is touched."""
        return sum(forget(self.library.database, root) for root in self.folders)

    def _map_options(self, by: Sequence[str], size: int) -> MapOptions:
        names = resolve(
            [by] if isinstance(by, str) else by or self.library.measure, self.descriptors
        )
        return MapOptions(tuple(names), size, inhibition=0)  # Inhibition leaves wide empty lanes.


def _listed(examples: Examples) -> list[Source]:
    if examples is None:
        return []
    if isinstance(examples, Sequence) and not isinstance(examples, str | bytes):
        return list(examples)
    return [examples]
