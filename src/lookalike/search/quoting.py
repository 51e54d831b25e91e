"""Say where in a file the words of a query stand."""

import os
from collections import Counter
from collections.abc import Sequence

import numpy as np

from lookalike.catalogue.selection import is_named
from lookalike.catalogue.view import View
from lookalike.pictures.words import Word
from lookalike.ranking.ranker import Note
from lookalike.store.terms import Term
from lookalike.store.writing import Writing

_MOST_QUOTED, _MOST_CHARACTERS = 6, 60
_MOST_ANCHORS = 20


def quote(view: View, row: int, terms: Sequence[Term]) -> Note | None:
    """A note that quotes the terms as a row has them, with their page and the box around them.

    Returns:
        None if the row's writing, its metadata and its files' names hold none of them.
    """
    words = Writing(view.database).words(int(view.contents[row]))
    texts = [word.text for word in words]
    found = [runs for term in dict.fromkeys(terms) if (runs := term.places_in(texts))]
    if not found:
        named = (x for x in view.files_of([row])[0] if any(is_named(x, term) for term in terms))
        return next((Note(reason=f"It is named “{os.path.basename(x.path)}”") for x in named), None)
    chosen = [words[run.start : run.stop] for run in _closest_together(found, words)]
    pieces = dict.fromkeys(" ".join(word.text for word in run)[:_MOST_CHARACTERS] for run in chosen)
    quoted = ", ".join(f"“{piece}”" for piece in list(pieces)[:_MOST_QUOTED])
    seen = [word for run in chosen for word in run if word.box]
    if not seen:
        return Note(reason=f"Its title, caption or keywords say {quoted}")
    [(page, _)] = Counter(word.page for word in seen).most_common(1)
    boxes = np.array([word.box for word in seen if word.page == page])
    left, top, right, bottom = np.r_[boxes[:, :2].min(0), boxes[:, 2:].max(0)].tolist()
    return Note(reason=f"It says {quoted}", box=(left, top, right, bottom), page=page)


def _closest_together(found: Sequence[Sequence[range]], words: Sequence[Word]) -> list[range]:
    """One run for each term, in reading order: those nearest to a run of the rarest term."""

    def around(anchor: range) -> list[range]:
        def apart(run: range) -> tuple[bool, int]:
            is_elsewhere = words[run.start].page != words[anchor.start].page
            return is_elsewhere, abs(run.start - anchor.start)

        return sorted((min(runs, key=apart) for runs in found), key=lambda run: run.start)

    choices = map(around, min(found, key=len)[:_MOST_ANCHORS])
    return min(choices, key=lambda runs: runs[-1].start - runs[0].start)
