"""The public facade."""

import numbers
import os
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from lookalike.arguments import FilePath, check_count, check_type, listed
from lookalike.arrays import Array
from lookalike.catalogue import browsing
from lookalike.catalogue.facets import Facets, facets_of
from lookalike.catalogue.files import PictureFile
from lookalike.catalogue.filters import Filter
from lookalike.catalogue.library import Library
from lookalike.catalogue.mosaic import Mosaic, files_in_cell, make_mosaic
from lookalike.catalogue.notebook import Gallery
from lookalike.catalogue.previews import stored_preview
from lookalike.catalogue.roots import check_roots, real_paths, scopes_of
from lookalike.catalogue.setup import choose_setup
from lookalike.catalogue.status import Status, status_of
from lookalike.catalogue.updating import update_library
from lookalike.descriptors.descriptor import Descriptor
from lookalike.descriptors.table import resolve
from lookalike.duplicates import marks
from lookalike.duplicates.cleaning.holding import held_files
from lookalike.duplicates.cleaning.plans import Plan
from lookalike.duplicates.cleaning.restoring import restore_files
from lookalike.duplicates.cleaning.sources import plan_cleaning, present_folders
from lookalike.duplicates.cleaning.spares import Held, Outcome
from lookalike.duplicates.finding import find_duplicates
from lookalike.duplicates.groups import Group
from lookalike.duplicates.identical_groups import identical_groups
from lookalike.duplicates.leaks import find_leaks
from lookalike.duplicates.marks import Mark
from lookalike.duplicates.ordering import by_preference
from lookalike.duplicates.shots import find_shots
from lookalike.encoders.encoder import Encoder
from lookalike.errors import InputError
from lookalike.indexing.report import Report
from lookalike.indexing.schedule import pass_names
from lookalike.indexing.update import Progress
from lookalike.pictures.decode import Source
from lookalike.ranking.methods import By, make_ranker
from lookalike.ranking.ranker import Ranker
from lookalike.ranking.snapshot import Tuning
from lookalike.ranking.som import MapOptions
from lookalike.search.examples import resolve_examples
from lookalike.search.hits import Hit
from lookalike.search.request import Examples, Request, Sort, checked_region, listed_examples
from lookalike.search.searching import Search
from lookalike.store.database import Database
from lookalike.store.files import Files
from lookalike.store.forgetting import forget
from lookalike.store.settings import Settings

if TYPE_CHECKING:
    from lookalike.evaluation.evaluate import Evaluation
    from lookalike.evaluation.papers.reproduction import Reproduction
    from lookalike.evaluation.tuning import TuningReport


class Collection:
    """The pictures under one or more folders. Threads may share one.

    Args:
        folders: Their paths. A subfolder of an indexed folder needs no index of its own.
        profile: `best`, `fast` or `classic`. By default the one that the first indexed folder
            keeps, else `best`.
        exclude: Shell patterns of files and folders to leave out. By default the last ones used.
        skip: The passes to leave out, of `writing` and `films`. By default the last ones used.
        descriptors: Descriptors of your own, beside the profile's.
        base: The descriptors that the neighbour graph is built on. By default the profile's.
        model: A known model's name, a folder that holds a model, or an `Encoder`. By default
            `LOOKALIKE_MODEL`, else the one that the first indexed folder keeps.
        device: An ONNX Runtime provider, such as `cuda`. By default `cpu`.

    Attributes:
        folders: The absolute paths, sorted, without those that lie inside another.
        profile: The profile in use.

    Raises:
        InputError: If an argument is wrong.
        StoreError: If the store cannot be opened.

    Example:
        >>> photos = Collection("pictures", profile="classic")
        >>> photos.update().skipped
        []
        >>> photos.search("cropped.jpg", k=1)[0].relation
        'copy'
    """

    def __init__(
        self,
        *folders: FilePath,
        profile: str | None = None,
        exclude: Sequence[str] | None = None,
        skip: str | Sequence[str] | None = None,
        descriptors: Sequence[Descriptor] = (),
        base: str | Sequence[str] = (),
        model: FilePath | Encoder | None = None,
        device: str | None = None,
    ) -> None:
        paths, database = real_paths(folders), Database()
        setup = choose_setup(scopes_of(database, paths), profile, model, device, descriptors, base)
        self._library = Library(database, paths, setup)
        self._exclude = None if exclude is None else listed("exclude", exclude, str, "patterns")
        self._skip = None if skip is None else pass_names(skip)
        self.folders, self.profile = self._library.roots, setup.profile

    @property
    def descriptors(self) -> dict[str, Descriptor]:
        """The profile's descriptors and your own, by name."""
        return self._library.setup.descriptors

    @property
    def model(self) -> str | None:
        """The id of the encoder in use; None if the profile has none."""
        return self._library.setup.model_id

    @property
    def token(self) -> str:
        """The secret that `lookalike serve` asks of its clients. The store keeps one for all."""
        return Settings(self._library.database).setdefault("token", secrets.token_urlsafe(24))

    def __len__(self) -> int:
        """How many files are indexed."""
        return sum(map(Files(self._library.database).count, self._library.scopes()))

    def __bool__(self) -> bool:
        """True also while it is empty, so that `if collection:` asks whether there is one."""
        return True

    def __repr__(self) -> str:
        return f"Collection({', '.join(map(repr, self.folders))}, profile={self.profile!r})"

    def check(self) -> None:
        """Make sure that each folder is there, or is indexed and merely offline.

        Raises:
            InputError: If one is neither.
        """
        check_roots(self._library.database, self.folders)

    def update(
        self,
        *,
        threads: int | None = None,
        cluster: str | None = None,
        progress: Progress | None = None,
        passes: Sequence[str] | None = None,
        on_pass: Callable[[str], None] | None = None,
    ) -> Report:
        """Index new and changed files, newest first, and drop deleted ones.

        Work is committed every few seconds, so an interrupted update goes on where it stopped.

        Args:
            threads: How many pictures to describe at once. By default enough for all cores.
            cluster: The address of a Dask scheduler whose workers are to describe them.
            progress: Called with the files done and the files to do. It may raise to stop.
                Each pass counts from 0.
            passes: The passes to run, such as `["pictures"]`, which always runs. By default all
                that are not skipped.
            on_pass: Called with the name of each pass that has work, before its progress starts,
                and with `model` before the model is fetched and loaded.

        Returns:
            What changed, and which files were skipped and why.

        Raises:
            InputError: If a folder does not exist.
            ModelError: If the model cannot be fetched or run.
            StoreError: If the store is full or damaged.
        """
        return update_library(
            self._library,
            self._exclude,
            threads,
            cluster,
            _checked(progress),
            skip=self._skip,
            passes=passes,
            on_pass=on_pass,
        )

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
        inside: bool = False,
        matches: bool = False,
        without: str | None = None,
        sort: Sort = "score",
    ) -> list[Hit]:
        """Find the indexed pictures that best fit one query. It never updates the index.

        Args:
            examples: A picture or several to come close to: each a path, bytes, a PIL image, an
                array or a hit. An example's own file is never a hit.
            k: How many hits; None for all pictures.
            text: Words that say what to find, or are written in it. Quoted ones must be written.
            unlike: Pictures to keep away from.
            region: (x, y, width, height) of the part of the first example to look for.
            colour: A name, or hexadecimal such as `ff8800`.
            by: The families or descriptors to compare by, or a mapping from them to weights.
            method: A name in `METHODS`, or a `Ranker`.
            options: Settings of that method, by name.
            where: What every hit must meet. Alone, it gives the newest files that do.
            distinct: Whether to fold copies of one picture into one hit.
            inside: Whether to find pictures that contain the examples or what the words say,
                however small. Each hit's `region` says where.
            matches: Whether to keep only good matches, of which there may be none.
            without: Words that say what to keep away from.
            sort: `score`, or `date` for the same hits with the newest first.

        Returns:
            The hits, best first.

        Raises:
            InputError: If an argument is wrong, or the collection is not indexed.
            UnreadablePicture: If an example cannot be decoded.

        Example:
            >>> hits = photos.search("cropped.jpg", k=3, where=Filter(formats=["png", "jpeg"]))
            >>> [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
            True
        """
        likes = listed_examples(examples)
        request = Request.of(
            unlike, text, colour, region, where, distinct, inside, matches, without, sort
        )
        request.check(len(likes))
        ranker, recipe = self.ranker(method, by, options), self._library.setup.query_recipe
        with self._library.ranking() as view:
            return Search(view, recipe, request, ranker).together(likes, k)

    def search_each(
        self,
        examples: Iterable[Source],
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
        inside: bool = False,
        matches: bool = False,
        without: str | None = None,
        sort: Sort = "score",
    ) -> list[list[Hit]]:
        """Search for every example on its own. New pictures are described in batches.

        The arguments and errors are those of `search`, and hold for each example.

        Returns:
            One list of hits for each example, in their order.

        Example:
            >>> [len(hits) for hits in photos.search_each(["cropped.jpg", "cropped.jpg"], k=5)]
            [5, 5]
        """
        likes = listed_examples(examples)  # type: ignore[arg-type]
        request = Request.of(
            unlike, text, colour, region, where, distinct, inside, matches, without, sort
        )
        ranker, recipe = self.ranker(method, by, options), self._library.setup.query_recipe
        with self._library.ranking() as view:
            return list(Search(view, recipe, request, ranker).each(likes, k))

    def ranker(
        self,
        method: str | Ranker = "auto",
        by: By | None = None,
        options: Mapping[str, object] | None = None,
    ) -> Ranker:
        """Give the ranker that `search` runs for these three of its arguments.

        Raises:
            InputError: If there is no such method or option, or a value does not suit its option.

        Example:
            >>> photos.ranker("two-stage", options={"rings": "2"}).rings
            2
        """
        return make_ranker(method, self.descriptors, by, options)

    def duplicates(
        self,
        against: Collection | FilePath | None = None,
        *,
        identical: bool = False,
        shots: bool = False,
        progress: Progress | None = None,
    ) -> list[Group]:
        """Group identical files and edited copies. Copies are confirmed on the files themselves.

        Args:
            against: Another indexed collection or folder, to get only the groups that span both.
                Either may lie inside the other.
            identical: Only group files with the same bytes, films too. That needs no index, so
                the members have no `id`, and a width and height of 0.
            shots: Whether to list series of separate shots of one view instead, such as bursts.
            progress: Called with the steps done and the steps to do, for each stage anew.

        Returns:
            The groups, those that free the most space first.

        Raises:
            InputError: If a collection is not indexed, or `shots` comes with another choice.

        Example:
            >>> {group.best.relation for group in photos.duplicates()} <= {"best"}
            True
        """
        progress = _checked(progress)
        if shots and (identical or against is not None):
            raise InputError("shots are a list of their own; leave out identical and against")
        if identical:
            named = against.folders if isinstance(against, Collection) else [against]
            others = [] if against is None else real_paths(named)  # type: ignore[arg-type]
            database = self._library.database
            return identical_groups(database, self.folders, self._exclude, others, progress)
        if against is None:
            find = find_shots if shots else find_duplicates
            return Gallery(find(self._library.view(), progress))
        other = (against if isinstance(against, Collection) else Collection(against)).folders
        view = self._library.joined_with(other).view()
        return Gallery(find_leaks(view, self.folders, other, progress))

    def by_preference(self, files: Sequence[PictureFile]) -> list[PictureFile]:
        """Sort copies of one picture as `duplicates` would: the best one to keep comes first.

        Args:
            files: Such as a hit and its `copies`. Those that cannot be read come last.
        """
        files = listed("files", files, PictureFile, "members or hits")
        return Gallery(by_preference(self._library.view(), files))

    def mark_distinct(
        self, files: marks.Files, distinct: bool = True, *, apart_from: marks.Files = ()
    ) -> None:
        """Remember that no two of `files` are duplicates. The mark outlasts moves and new tags.

        Args:
            files: Members, hits or paths. A single one is set apart from the rest of its group.
            distinct: False takes back the marks that these files share.
            apart_from: Files that none of `files` is a duplicate of, though they may be of each
                other.

        Raises:
            InputError: If a file cannot be read, or a single one is in no group.
        """
        if distinct:
            marks.mark(self._library, files, apart_from)
        else:
            marks.unmark(self._library, files, apart_from, only_together=True)

    def unmark(self, files: marks.Files) -> int:
        """Take files out of every mark of "not duplicates".

        Args:
            files: Members, hits or paths.

        Returns:
            How many marks held any of them.

        Raises:
            InputError: If a file cannot be read.
        """
        return marks.unmark(self._library, files)

    def marked(self) -> list[Mark]:
        """List the marks of "not duplicates" among this collection's files, the oldest first."""
        return marks.list_marks(self._library.view())

    def clean(
        self,
        *,
        copies: bool = False,
        keep: FilePath | Sequence[FilePath] = (),
        chosen: Sequence[Sequence[PictureFile]] | None = None,
        empty: bool = False,
        progress: Progress | None = None,
    ) -> Plan:
        """Plan to move spare files into a hidden holding folder. This call changes nothing.

        Args:
            copies: Also take confirmed copies that are the same picture, only worse. They come
                from the index. By default only files with the same bytes are spare.
            keep: Folders or files, inside the collection or not, to protect and to prefer.
            chosen: Your own choice instead: lists of members, each with the one to keep first.
            empty: Plan instead to hand the files that are held to the system's trash.
            progress: Called with the files done and the files to do.

        Returns:
            The plan. Its `apply` carries it out, and `restore` undoes that.

        Raises:
            InputError: If a folder, or a path in `keep`, is not there.

        Example:
            >>> plan = photos.clean()
            >>> len(plan.apply().files) == len(photos.restore().files) == len(plan.files)
            True
        """
        progress = _checked(progress)
        return plan_cleaning(self._library, self._exclude, copies, keep, chosen, empty, progress)

    def held(self) -> list[Held]:
        """List the files that cleaning has moved out of these folders, the earliest first."""
        return held_files(present_folders(self._library))

    def restore(self, run: str | None = None) -> Outcome:
        """Put held files back under their old names. Nothing is overwritten.

        Args:
            run: The `run` of one cleaning, to undo that alone.

        Returns:
            The files that are back, and those that are still held, each with the reason.

        Raises:
            InputError: If a folder is not there.
        """
        check_type("run", run, str | None, "the name of a run")
        return restore_files(present_folders(self._library), run)

    def evaluate(
        self,
        methods: Sequence[str] | Mapping[str, str | Ranker] = (),
        labels: FilePath | None = None,
        *,
        k: int = 10,
        progress: Progress | None = None,
    ) -> Evaluation:
        """Score methods against labels. Each labelled picture is a query in turn.

        Args:
            methods: Names, or a mapping from your own names to methods. By default `auto`, the
                embedding alone, and the two papers' methods.
            labels: A CSV file of labels, or TREC qrels. By default each subfolder is a class.
            k: The cut-off for precision and recall.
            progress: Called with the queries done and the queries to do.

        Returns:
            Each method's metrics, with paired tests between them.

        Raises:
            InputError: If the labels cannot be read, or make no query.
        """
        from lookalike.evaluation.evaluate import evaluate

        check_type("labels", labels, str | os.PathLike | None, "a path")
        return evaluate(self._library, methods, labels, k, _checked(progress))

    def tune(
        self, labels: FilePath | None = None, *, progress: Progress | None = None
    ) -> TuningReport:
        """Learn weights and features from labels, and keep those that win on left-out pictures.

        Args:
            labels: As for `evaluate`.
            progress: Called with the steps done and the steps to do.

        Returns:
            What was tried, and what is kept for these folders.

        Raises:
            InputError: If there are too few labels.
        """
        from lookalike.evaluation.tuning import tune

        check_type("labels", labels, str | os.PathLike | None, "a path")
        return tune(self._library, labels, _checked(progress))

    def reset_tuning(self) -> None:
        """Go back to the label-free defaults."""
        self._library.keep_tuning(Tuning())

    def reproduce(
        self,
        paper: Literal["clipart", "textures"],
        *,
        draws: int | None = None,
        seed: int = 0,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> Reproduction:
        """Repeat a paper's experiment on class subfolders. What it needs is indexed first.

        The folders keep the profile that they had.

        Args:
            paper: `clipart` for Paik et al., or `textures` for Abdulsalam.
            draws: How many random draws; by default 20 and 5.
            seed: The seed of the draws.
            threads: As for `update`.
            progress: Called while indexing, and then with the draws done and the draws to do.

        Returns:
            The paper's tables, with our numbers beside its own.

        Raises:
            InputError: If there are too few classes or pictures.
        """
        from lookalike.evaluation.papers.running import reproduce

        return reproduce(self._library, paper, draws, seed, threads, _checked(progress))

    def map(
        self,
        by: Sequence[str] = (),
        size: int = 0,
        example: Source | None = None,
        region: Sequence[float] | None = None,
    ) -> Mosaic:
        """Lay the collection out on a self-organising map.

        Args:
            by: The families or descriptors that arrange it. By default, overall look.
            size: Cells along a side. Zero fits it to the collection.
            example: A picture whose cell is to be marked.
            region: (x, y, width, height) of the part of the example that counts.

        Returns:
            The cells that hold pictures, each with its most typical one.
        """
        options, recipe = self._map_options(by, size), self._library.setup.query_recipe
        boxes = [] if region is None else [checked_region(region)]
        with self._library.ranking() as view:
            marked = resolve_examples(listed_examples(example), boxes, view, recipe)
            return make_mosaic(view, options, marked[0].example if marked else None)

    def cell(
        self, row: int, column: int, by: Sequence[str] = (), size: int = 0
    ) -> list[PictureFile]:
        """Give the pictures in one cell of the map that `map(by, size)` gives."""
        with self._library.ranking() as view:
            files = files_in_cell(view, self._map_options(by, size), (row, column))
            return Gallery(map(PictureFile.of, view.present(files)))

    def pictures(
        self, where: Filter | None = None, start: int = 0, count: int | None = None
    ) -> list[PictureFile]:
        """List indexed files, newest first.

        Args:
            where: What each must meet.
            start: How many to pass over.
            count: How many to give; by default all.
        """
        check_type("where", where, Filter | None, "a Filter")
        check_count("start", start)
        check_count("count", 0 if count is None else count)
        return Gallery(browsing.page(self._library.view(), where or Filter(), start, count))

    def facets(self, where: Filter | None = None) -> Facets:
        """Count the indexed files by month, place, camera, format and subfolder.

        Args:
            where: What each file must meet to be counted.

        Example:
            >>> sum(photos.facets().months.values()) == len(photos)
            True
        """
        check_type("where", where, Filter | None, "a Filter")
        files = browsing.newest_first(self._library.view(), where or Filter())
        return facets_of(files, self.folders)

    def picture(self, id: str) -> PictureFile:
        """Give the file with this `id`.

        Raises:
            KeyError: If the collection does not hold it.
        """
        check_type("id", id, str, "text")
        return browsing.find(self._library, id)

    def preview(
        self, file: PictureFile, page: int | None = None, time: float | None = None
    ) -> bytes:
        """Give a file's small JPEG from the store, also while the file is offline.

        Args:
            file: For a hit in a film or document, the JPEG shows the moment or page that matched.
            page: Another page, from 1.
            time: Seconds into a film, for the stored moment that is nearest.

        Raises:
            InputError: If the store has forgotten the file.
        """
        check_type("file", file, PictureFile, "a hit, a member or a PictureFile")
        check_type("page", page, numbers.Integral | None, "a whole number")
        check_type("time", time, numbers.Real | None, "a number of seconds")
        if isinstance(file, Hit) and page is None and time is None:
            page, time = file.page, file.time
        if (preview := stored_preview(self._library.database, file.sha256, page, time)) is None:
            raise InputError(f"{file.path} is not in the index")
        return preview

    def export(self) -> dict[str, Array]:
        """Give `paths`, and for each descriptor a matrix with one row for each path."""
        return browsing.export(self._library.view())

    def status(self) -> list[Status]:
        """Give what the store holds, with one entry for each folder that is indexed."""
        return [status_of(self._library.database, scope) for scope in self._library.scopes()]

    def forget(self) -> int:
        """Erase these folders from the store, and count their files. No picture is touched."""
        return sum(forget(self._library.database, root) for root in self.folders)

    def _map_options(self, by: Sequence[str], size: int) -> MapOptions:
        check_count("size", size)
        asked = listed("by", by, str, "names") or self._library.setup.base
        names = tuple(resolve(asked, self.descriptors))
        return MapOptions(names, size, inhibition=0)  # Inhibition leaves wide empty lanes.


def _checked(progress: Progress | None) -> Progress:
    check_type("progress", progress, Callable | None, "a function of two counts")  # type: ignore[arg-type]
    return progress or (lambda done, total: None)
