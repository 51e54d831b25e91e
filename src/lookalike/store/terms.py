"""Cut writing and queries into the same tokens, and tell where a term stands among words."""

import os
import re
import string
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from lookalike.errors import InputError
from lookalike.store.spelling import fold

MOST_TERMS = 64
"""The most words that one query looks up."""

_MOST_CHARACTERS = 2000
# Chinese, Japanese, Korean, Thai and their neighbours: a word need not stand between spaces.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_TOKEN = re.compile(f"[{_UNSPACED}]|[^ {_UNSPACED}]+")
_QUOTED = re.compile(r'(?<!\d)["“„«「]([^"“”„«»「」]*)["”“»」]')  # After a digit it means inches.
_LOOK_ALIKE = str.maketrans(
    {"0": "o", "1": "l", "i": "l", "5": "s", "8": "b", "m": "rn", "w": "vv"}
)
# With fewer letters, too many other words hold the term, or are one letter from it.
_LETTERS_FOR_LOOSE, _LETTERS_FOR_NEAR, _MOST_LETTERS_FOR_NEAR = 5, 7, 24
_LETTERS_PER_SIGN = 3  # What one character of an unspaced script tells, in Latin letters.


class Likeness(IntEnum):
    """How a term is written. Higher is closer."""

    NEAR = 1
    """One letter is wrong, missing or extra."""
    LOOSE = 2
    """It is part of a longer word, or has letters that look alike, as `0` and `O` do."""
    EXACT = 3
    """As it was asked for, apart from case, accents and punctuation."""


def tokens_of(text: str) -> list[str]:
    """Fold a text and cut it at spaces and punctuation, and after each sign of an unspaced script.

    Example:
        >>> tokens_of("Café-Straße 5, 東京")
        ['cafe', 'strasse', '5', '東', '京']
    """
    if text.isascii():
        return re.findall("[a-z0-9]+", text.lower())
    plain = unicodedata.normalize("NFKC", text)
    spaced = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in plain)
    return _TOKEN.findall(" ".join(map(fold, spaced.split())))


def name_tokens(path: str) -> str:
    """The tokens of a file's name without its extension, with a space before and after each.

    Example:
        >>> name_tokens("scans/Bill2021_März.pdf")
        ' bill 2021 marz '
    """
    return f" {_apart(tokens_of(os.path.splitext(os.path.basename(path))[0]))} "


def skeleton(folded: str) -> str:
    """Spell alike the letters that a reader confuses.

    Example:
        >>> skeleton("1nv0ice") == skeleton("invoice")
        True
    """
    return folded.translate(_LOOK_ALIKE)


@dataclass(frozen=True)
class Term:
    """A word or a quoted phrase to look for.

    Attributes:
        tokens: What must stand together, in this order. They hold only letters and digits.
    """

    tokens: tuple[str, ...]

    @cached_property
    def letters(self) -> int:
        """How much the term tells, in Latin letters."""
        signs = len(re.findall(f"[{_UNSPACED}]", joined := "".join(self.tokens)))
        return len(joined) + (_LETTERS_PER_SIGN - 1) * signs

    def spellings(self, likeness: Likeness) -> list[str]:
        """What to look for: whole tokens, or for `LOOSE` a piece of the text's skeleton."""
        joined = "".join(self.tokens)
        exact = list(dict.fromkeys([" ".join(self.tokens), joined]))
        if likeness is Likeness.EXACT:
            return exact
        if likeness is Likeness.LOOSE:
            return list(map(skeleton, exact)) if len(joined) >= _LETTERS_FOR_LOOSE else []
        # A number that is one digit away is another number.
        is_word = len(self.tokens) == 1 and joined.isalpha()
        is_long = _LETTERS_FOR_NEAR <= len(joined) <= _MOST_LETTERS_FOR_NEAR
        return sorted(set(_one_edit_from(joined))) if is_word and is_long else []

    @cached_property
    def in_names(self) -> str:
        """What `name_tokens` holds for a name with this term. A long one may be part of a word."""
        spelt = _apart(self.tokens)
        is_part = len(spelt) >= _LETTERS_FOR_LOOSE and spelt.isalpha()
        return spelt if is_part else f" {spelt} "

    def places_in(self, words: Sequence[str]) -> list[range]:
        """Each run of `words` in which the term stands, of those that are closest to it."""
        owned = [(token, number) for number, word in enumerate(words) for token in tokens_of(word)]
        for likeness in sorted(Likeness, reverse=True):
            is_loose = likeness is Likeness.LOOSE
            spelt = [(skeleton(token) if is_loose else token, number) for token, number in owned]
            text = " ".join(token for token, _ in spelt)
            owners = [number for token, number in spelt for _ in range(len(token) + 1)]
            if choice := "|".join(self.spellings(likeness)):
                found = re.finditer(choice if is_loose else rf"(?<!\S)(?:{choice})(?!\S)", text)
                if runs := [range(owners[x.start()], owners[x.end() - 1] + 1) for x in found]:
                    return runs
        return []


def terms_of(text: str) -> list[Term]:
    """The distinct quoted phrases and other words of a query. No character is an operator.

    Example:
        >>> [term.tokens for term in terms_of('"New York" OR e-mail*')]
        [('new', 'york'), ('or',), ('e', 'mail')]
    """
    pieces = [*_QUOTED.findall(text), *_QUOTED.sub(" ", text).split()]
    return list(dict.fromkeys(Term(tuple(found)) for x in pieces if (found := tokens_of(x))))


def required_terms(text: str) -> list[Term]:
    """`terms_of` a text of which every word must be found.

    Raises:
        InputError: It has no letter or digit, or too many words.
    """
    if len(text) > _MOST_CHARACTERS:
        raise InputError(f"the words are over the limit of {_MOST_CHARACTERS} characters")
    terms = terms_of(text)
    if not terms:
        raise InputError(f"{text!r} has no letter or digit to look for")
    if sum(len(term.tokens) for term in terms) > MOST_TERMS:
        raise InputError(f"at most {MOST_TERMS} words can be looked for at once")
    return terms


def quoted_in(text: str) -> str:
    """Only the quoted phrases of a query, each in its quotes.

    Example:
        >>> quoted_in('a receipt from „Café Rosa“')
        '"Café Rosa"'
    """
    return " ".join(f'"{phrase}"' for phrase in _QUOTED.findall(text) if tokens_of(phrase))


def _apart(tokens: Sequence[str]) -> str:
    """Tokens with spaces between them, and between their letters and digits."""
    return " ".join(re.findall(r"\d+|[^\d ]+", " ".join(tokens)))


def _one_edit_from(word: str) -> Iterator[str]:
    for cut in range(len(word) + 1):
        start, rest = word[:cut], word[cut:]
        yield start + rest[1:]
        for letter in string.ascii_lowercase:
            yield from (start + letter + rest, start + letter + rest[1:])
