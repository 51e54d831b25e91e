"""Compose the stages of a search: describe, rank, verify, and turn rows into hits."""

import operator
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from lookalike.arrays import Floats, Mask
from lookalike.catalogue.files import PictureFile, identity
from lookalike.catalogue.filters import Filter
from lookalike.catalogue.library import Library
from lookalike.copies.match import Match
from lookalike.errors import InputError
from lookalike.pictures.decode import Source
from lookalike.pictures.picture import Region
from lookalike.ranking.auto import Auto
from lookalike.ranking.query import Query
from lookalike.ranking.ranker import Ranker
from lookalike.search.copy_stage import find_copies
from lookalike.search.evidence import Explanation
from lookalike.search.examples import colour_vector, resolve_example, words_vector
from lookalike.search.folding import fold
from lookalike.search.hits import Hit, Relation

_MOST_EXAMPLES_VERIFIED = 3
_SPARE_ROWS = 16


@dataclass(frozen=True)
class Request:
    likes: Sequence[Source]
    unlikes: Sequence[Source]
    text: str | None
    colour: str | None
    region: Sequence[int] | None
    where: Filter
    distinct: bool

    def __post_init__(self) -> None:
        if not (self.likes or (self.text or "").strip() or self.colour):
            raise InputError("give an example picture, some words or a colour to search for")
        if self.region is not None and (len(self.likes) != 1 or len(self.region) != 4):
            raise InputError("a region is X, Y, WIDTH, HEIGHT, and goes with exactly one example")


class Search:
    def __init__(self, library: Library, request: Request, ranker: Ranker) -> None:
        self._request, self._ranker, self._view = request, ranker, library.view()
        region = None if request.region is None else Region(*map(round, request.region))
        resolve = partial(resolve_example, view=self._view, descriptors=library.query_descriptors)
        self._likes = [resolve(source, region) for source in request.likes]
        self._unlikes = [resolve(source, None) for source in request.unlikes]
        hints: dict[str, Floats] = {}
        if request.text and request.text.strip():
            hints["meaning"] = words_vector(request.text.strip(), library.query_model)
        if request.colour:
            hints["palette"] = colour_vector(request.colour)
        likes, unlikes = ([x.example for x in side] for side in (self._likes, self._unlikes))
        self._query = Query(likes, unlikes, hints)
        self._test = request.where.test(library.roots)
        self._identical = dict.fromkeys(row for like in self._likes for row in like.identical)

    def hits(self, k: int | None) -> list[Hit]:
        if k is not None and operator.index(k) < 0:
            raise InputError("k must be 0 or more")
        allowed = self._allowed()
        total = int(allowed.sum())
        if not total or k == 0:
            return []
        candidates = None if self._test is None else np.flatnonzero(allowed)
        first, matches = self._promoted(allowed)
        depth = total if k is None else k * (1 + self._request.distinct) + _SPARE_ROWS
        while True:
            ranking = self._ranker.rank(self._query, self._view.snapshot, candidates, depth)
            scores = first | {
                row: score
                for row, score in zip(ranking.rows.tolist(), ranking.scores.tolist(), strict=True)
                if row not in first
            }
            explanation = Explanation(
                self._query, self._view.snapshot, ranking.weights, list(scores)
            )
            hits = self._to_hits(scores, matches, explanation, k)
            if len(hits) == k or depth >= total:
                return hits
            depth *= 4  # Deleted files and folded copies have left gaps.

    def _allowed(self) -> Mask:
        if (test := self._test) is None:
            return self._view.snapshot.alive
        files, rows = self._view.listing

        def passing() -> Mask:
            allowed = np.zeros(len(self._view.snapshot.alive), bool)
            allowed[rows[np.fromiter(map(test, files), bool, len(files))]] = True
            return allowed

        return self._view.snapshot.remember((repr(self._request.where), os.getcwd()), passing)

    def _promoted(self, allowed: Mask) -> tuple[dict[int, float], dict[int, Match]]:
        """The scores of the rows that go before all that `auto` ranks, and their matches."""
        ranker = self._ranker
        if not isinstance(ranker, Auto) or ranker.by or self._query.hints:
            return {}, {}
        order = self._view.snapshot.order
        first = {row: 1.0 for row in sorted(self._identical, key=order.__getitem__) if allowed[row]}
        matches: dict[int, Match] = {}
        if ranker.copies and len(self._likes) <= _MOST_EXAMPLES_VERIFIED:
            for like in self._likes:
                matches |= find_copies(like, self._view, allowed)
        rejected = {row for unlike in self._unlikes for row in unlike.identical}
        for row in sorted(matches, key=lambda row: (-matches[row].rank, order[row])):
            if row not in rejected:
                first.setdefault(row, 0.95 + 0.049 * matches[row].rank)
        return first, {row: match for row, match in matches.items() if row not in self._identical}

    def _to_hits(
        self,
        scores: dict[int, float],
        matches: dict[int, Match],
        explanation: Explanation,
        k: int | None,
    ) -> list[Hit]:
        files = self._files(list(scores))
        if self._request.distinct:
            same = [*self._identical, *matches] if len(self._likes) == 1 else []
            stacks = fold(list(files), same, self._view, k or len(files))
            entries = [
                (stack[0], [file for row in stack for file in files[row]]) for stack in stacks
            ]
        else:
            entries = [(row, [file]) for row in files for file in files[row]]
        relations: dict[int, Relation] = dict.fromkeys(matches, "copy")
        relations |= dict.fromkeys(self._identical, "identical")
        return [
            Hit(
                file.record,
                file.offline,
                score=scores[row],
                relation=relations.get(row, "similar"),
                copies=tuple(copies),
                _explain=partial(explanation.of, row),
                _match=matches.get(row),
            )
            for row, (file, *copies) in entries[:k]
        ]

    def _files(self, rows: Sequence[int]) -> dict[int, list[PictureFile]]:
        """The files that may be shown for each row that has any."""
        own = {example.own for example in (*self._likes, *self._unlikes) if example.own}
        files: dict[int, list[PictureFile]] = {}
        row_of = dict(zip(self._view.contents[list(rows)].tolist(), rows, strict=True))
        records = (record for group in self._view.files_of(rows) for record in group)
        for file in self._view.present(filter(self._test, records)):
            if not own or identity(file) not in own:
                files.setdefault(row_of[file.record.content], []).append(file)
        return files
