"""The words of each content, and two full-text indexes over them.

One index holds whole tokens. The other holds every three letters of the tokens' skeleton, which
finds words that were run together or misread. Triggers in the schema keep both current.
"""

import json
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from lookalike.arrays import Array, Mask, Rows
from lookalike.pictures.words import Word
from lookalike.store.database import Database
from lookalike.store.terms import Likeness, Term, skeleton, tokens_of

_TOKENS, _TRIGRAMS = "writing_tokens", "writing_trigrams"
_BOX_DIGITS = 5


class Writing:
    """The table of words. A content has one entry for what was read, and one for its metadata."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, content: int, words: Sequence[Word], in_metadata: bool = False) -> None:
        """Keep one entry of a content, in place of the old one. Call inside a transaction."""
        id = 2 * content + in_metadata
        self._database.run("DELETE FROM writing WHERE id = ?", id)
        if tokens := " ".join(tokens_of(" ".join(word.text for word in words))):
            rounded = [
                (text, box and [round(edge, _BOX_DIGITS) for edge in box], page)
                for text, box, page in words
            ]
            self._database.run(
                "INSERT INTO writing VALUES (?, ?, ?, ?, ?, ?)",
                id,
                content,
                len(words),
                tokens,
                skeleton(tokens),
                json.dumps(rounded, separators=(",", ":")),
            )

    def words(self, content: int) -> list[Word]:
        """What was read in a content, in order, and then the words of its metadata."""
        found = self._database.run(
            "SELECT words FROM writing WHERE content = ? ORDER BY id", content
        )
        return [
            Word(text, box and tuple(box), page)
            for (entry,) in found
            for text, box, page in json.loads(entry)
        ]

    def lengths(self, contents: Iterable[int]) -> dict[int, int]:
        """How many words were read in each of those contents that have any."""
        return dict(
            self._database.run(
                "SELECT content, length FROM writing"
                " WHERE id IN (SELECT 2 * value FROM json_each(?))",
                json.dumps(list(contents)),
            )
        )

    def holders(self, term: Term, is_wanted: Callable[[Rows], Mask]) -> tuple[Rows, Array]:
        """Find the contents in which a term is written.

        A word that is one letter away counts only if no wanted content has the term itself.

        Args:
            term: What to look for.
            is_wanted: Tells which of some content ids belong to the collection.

        Returns:
            Their ids in rising order, and the `Likeness` of each.
        """
        found, likenesses = np.zeros(0, int), np.zeros(0, int)
        for likeness in sorted(Likeness, reverse=True):
            if likeness is not Likeness.NEAR or not len(found):
                more = self._matching(term, likeness)
                found = np.append(found, more[is_wanted(more)])
                likenesses = np.append(likenesses, np.full(len(found) - len(likenesses), likeness))
        contents, closest = np.unique(found, return_index=True)
        return contents, likenesses[closest]

    def erase(self, contents: Iterable[int]) -> None:
        """Remove what was read in some contents. Call inside a transaction."""
        self._database.run_many("DELETE FROM writing WHERE id = 2 * ?", zip(contents))
        self.compact()

    def compact(self) -> None:
        """Merge the indexes, which until then keep removed words. Call inside a transaction."""
        for index in (_TOKENS, _TRIGRAMS):
            self._database.run(f"INSERT INTO {index} ({index}) VALUES ('optimize')")

    def _matching(self, term: Term, likeness: Likeness) -> Rows:
        # A spelling holds only letters, digits and spaces, so in quotes it is never FTS syntax.
        query = " OR ".join(f'"{spelling}"' for spelling in term.spellings(likeness))
        if not query:
            return np.zeros(0, int)
        index = _TRIGRAMS if likeness is Likeness.LOOSE else _TOKENS
        [found] = self._database.columns(["rowid / 2"], f"{index} WHERE {index} MATCH ?", query)
        return np.fromstring(found, int, sep=",")
