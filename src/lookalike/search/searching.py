"""Compose the stages of a search: describe, rank, and turn rows into hits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from lookalike.arguments import check_count
from lookalike.arrays import Floats
from lookalike.catalogue.files import PictureFile, identity
from lookalike.catalogue.notebook import Gallery
from lookalike.catalogue.selection import seconds_of_file, select
from lookalike.catalogue.view import View
from lookalike.copies.verdict import Verdict
from lookalike.copies.wording import describe_edit
from lookalike.errors import InputError
from lookalike.indexing.describing import Recipe
from lookalike.pictures.decode import Source
from lookalike.pictures.picture import Region
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import GOOD_MATCH, Ranker, Ranking
from lookalike.search.copy_stage import CopyFinder
from lookalike.search.evidence import Explanation
from lookalike.search.examples import Resolved, resolve_examples
from lookalike.search.folding import fold
from lookalike.search.hints import query_of
from lookalike.search.hits import Hit, Relation
from lookalike.search.moments import BestMoments
from lookalike.search.newest import Newest
from lookalike.search.probes import probes_of
from lookalike.search.reasons import reason_for
from lookalike.search.request import Request
from lookalike.search.written import WrittenWords
from lookalike.store.files import File

_SPARE_ROWS = 16
"""Ranked beyond `k`, to fill the places of the example's own file and of deleted ones."""
_BATCH = 24
"""How many examples `each` decodes and describes at a time."""


class Search:
    """One request, ready to be run for some examples.

    Args:
        view: The collection.
        recipe: Describes the examples that the store does not know.
        request: All of the query but its examples.
        ranker: The method.
    """

    def __init__(self, view: View, recipe: Recipe, request: Request, ranker: Ranker) -> None:
        self._view, self._recipe, self._request, self._ranker = view, recipe, request, ranker
        self._selection = select(view, request.where) if request.where else None
        self._unlikes = resolve_examples(request.unlikes, (), view, recipe)
        self._query = query_of(request, recipe.encoder)

    def together(self, examples: Sequence[Source], k: int | None) -> Gallery[Hit]:
        """The best `k` hits for all `examples` as one query; all hits for None."""
        return self._hits(self._resolve(examples, [self._request.region]), k)

    def each(self, examples: Sequence[Source], k: int | None) -> Iterator[Gallery[Hit]]:
        """The same, for each example on its own."""
        for start in range(0, len(examples), _BATCH):
            batch = examples[start : start + _BATCH]
            for like in self._resolve(batch, [self._request.region] * len(batch)):
                yield self._hits([like], k)

    def _resolve(
        self, examples: Sequence[Source], regions: Sequence[Region | None]
    ) -> list[Resolved]:
        return resolve_examples(examples, regions, self._view, self._recipe)

    def _hits(self, likes: Sequence[Resolved], k: int | None) -> Gallery[Hit]:
        if k is not None:
            check_count("k", k)
        view, candidates = self._view, self._selection.rows if self._selection else None
        total = len(view.snapshot.live if candidates is None else candidates)
        if not total or k == 0:
            return Gallery()
        finders = [CopyFinder(like, view) for like in likes]
        examples = [replace(x.example, find_copies=f) for x, f in zip(likes, finders, strict=True)]
        unlikes = [unlike.example for unlike in self._unlikes]
        sought = self._sought(likes) if self._request.inside else None
        query = replace(self._query, likes=examples, unlikes=unlikes, sought=sought)
        depth = total if k is None else k * (1 + self._request.distinct) + _SPARE_ROWS
        ranker = self._staged(query)
        while True:
            ranking = ranker.rank(query, view.snapshot, candidates, depth)
            is_last = depth >= total
            if self._request.matches and (likes or query.hints):
                ranked, ranking = len(ranking.rows), _good_matches(ranking)
                is_last |= len(ranking.rows) < ranked
            matches = {row: match for finder in finders for row, match in finder.matches.items()}
            hits = self._to_hits(_Outcome(query, likes, ranking, matches), k)
            if len(hits) == k or is_last:
                return _newest_first(hits) if self._request.sort == "date" else hits
            depth *= 4  # Deleted files and folded copies have left gaps.

    def _staged(self, query: Query) -> Ranker:
        """The method, inside the stages that need the store."""
        ranker = self._ranker if self._request.inside else BestMoments(self._ranker, self._view)
        if self._selection and not query.likes and not query.hints:
            ranker = Newest(self._selection)
        return WrittenWords(ranker, self._view, self._selection.terms if self._selection else ())

    def _sought(self, likes: Sequence[Resolved]) -> Floats:
        probes = probes_of([like.picture() for like in likes], self._recipe.encoder)
        return np.stack([*probes, self._query.hints["meaning"]] if self._request.text else probes)

    def _to_hits(self, outcome: _Outcome, k: int | None) -> Gallery[Hit]:
        rows = outcome.ranking.rows.tolist()
        scores = dict(zip(rows, outcome.ranking.scores.tolist(), strict=True))
        explanation = Explanation(outcome.query, self._view.snapshot, outcome.ranking.weights, rows)
        identical = [row for like in outcome.query.likes for row in like.identical]
        matches = {row: match for row, match in outcome.matches.items() if row not in identical}
        relations: dict[int, Relation] = dict.fromkeys(matches, "copy")
        relations |= dict.fromkeys(identical, "identical")
        files = self._files(rows, outcome.likes)
        if self._request.distinct:
            same = [*identical, *matches] if len(outcome.likes) == 1 else []
            stacks = fold(files, same, self._view, k or len(files))
            entries = [(stack[0], [x for row in stack for x in files[row]]) for stack in stacks]
        else:
            entries = [(row, [file]) for row in files for file in files[row]]
        if not outcome.query.likes and not outcome.query.hints:  # Copies differ in their dates.
            entries.sort(key=lambda entry: -seconds_of_file(entry[1][0]))

        def hit(row: int, file: File, *copies: File) -> Hit:
            note, match = outcome.ranking.note(row), matches.get(row)
            return Hit.of(
                file,
                score=scores[row],
                relation=relations.get(row, "similar"),
                confidence=note.confidence,
                reason=note.reason or partial(reason_for, row, note, explanation),
                evidence=partial(explanation.of, row, note),
                edit=partial(describe_edit, match) if match else None,
                region=match.placement.region if match else note.box and _region(note.box, file),
                page=note.page if file.facts.frames > 1 else None,
                time=note.time,
                copies=tuple(map(PictureFile.of, copies)),
            )

        return Gallery(hit(row, *group) for row, group in entries[:k])

    def _files(self, rows: Sequence[int], likes: Sequence[Resolved]) -> dict[int, list[File]]:
        """The files that may be shown for each row that has any."""
        own = {example.own for example in (*likes, *self._unlikes) if example.own}
        files: dict[int, list[File]] = {}
        row_of = dict(zip(self._view.contents[list(rows)].tolist(), rows, strict=True))
        records = [record for group in self._view.files_of(rows) for record in group]
        records = self._selection.passing(records) if self._selection else records
        for file in self._view.present(records):
            if not own or identity(file.path) not in own:
                files.setdefault(row_of[file.content], []).append(file)
        return files


@dataclass(frozen=True)
class _Outcome:
    query: Query
    likes: Sequence[Resolved]
    ranking: Ranking
    matches: dict[int, Verdict]


def _good_matches(ranking: Ranking) -> Ranking:
    confidences = [ranking.note(row).confidence for row in ranking.rows.tolist()]
    if all(confidence is None for confidence in confidences):
        raise InputError("only the method auto, without `by`, can tell which hits are good matches")
    is_good = np.array([(confidence or 0) >= GOOD_MATCH for confidence in confidences])
    return ranking._replace(rows=ranking.rows[is_good], scores=ranking.scores[is_good])


def _newest_first(hits: Sequence[Hit]) -> Gallery[Hit]:
    return Gallery(sorted(hits, key=lambda hit: hit.date, reverse=True))


def _region(box: Sequence[float], file: File) -> Region:
    sides = (file.width, file.height) * 2
    left, top, right, bottom = (round(x * side) for x, side in zip(box, sides, strict=True))
    return Region(left, top, max(1, right - left), max(1, bottom - top))
