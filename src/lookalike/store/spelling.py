"""Spell text in one way, so that it can be looked up however it was typed."""

import unicodedata

# Latin letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "æ": "ae", "œ": "oe", "þ": "th"}
    | {"\N{LATIN SMALL LETTER DOTLESS I}": "i"}
)


def fold(text: str) -> str:
    """Keep only the letters and digits of a text, in lower case and without accents.

    Example:
        >>> fold("Île-de-France"), fold("Straße 5")
        ('iledefrance', 'strasse5')
    """
    apart = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", "".join(filter(str.isalnum, apart)))
