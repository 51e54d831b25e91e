"""The pages of documents and the frames of animations. Call the functions in a worker."""

import re

import numpy as np

from lookalike.pictures.decode import decode_pages
from lookalike.pictures.picture import LONG_RATIO
from lookalike.pictures.preview import encode_jpeg
from lookalike.pictures.shots import Still, choose_stills
from lookalike.pictures.words import Word

DOCUMENT_FORMATS = ("pdf", "tiff")
"""Those whose frames are pages. The frames of other pictures are an animation."""

MOST_PAGES = 100
"""How many pages of a document are looked at, and how many frames of an animation."""

MOST_TEXT_PAGES = 500
"""How many pages of a PDF have their own text indexed."""

_VECTOR_SIDE, _SIDE, _LONG_SIDE = 2000, 3000, 7000
"""A page of A4 at 170 and at 250 dots an inch; and 16 megapixels of a long screenshot."""


def legible_side(format: str, width: int, height: int) -> int:
    """The `side` to decode a picture with, so that its writing can be read."""
    if format in ("pdf", "svg"):
        return _VECTOR_SIDE
    return _LONG_SIDE if max(width, height) > LONG_RATIO * min(width, height) else _SIDE


def page_stills(path: str, format: str, frames: int) -> list[Still]:
    """The first pages of a document, or the distinct frames among some spread over an animation."""
    is_document = format in DOCUMENT_FORMATS
    count = min(frames, MOST_PAGES)
    pages = np.linspace(1, count if is_document else frames, count).round().astype(int).tolist()
    found = [(n, x.rgb) for n, x in zip(pages, decode_pages(path, pages), strict=True)]
    if is_document:
        return [Still(page, encode_jpeg(rgb)) for page, rgb in found if rgb.min() < rgb.max()]
    return choose_stills(found, MOST_PAGES)


def own_words(path: str, pages: int) -> list[Word]:
    """The words of a PDF's own text. Each gets its share of its line's box."""
    from lookalike.pictures.pdf import page_text

    words = []
    for page in range(1, min(pages, MOST_TEXT_PAGES) + 1):
        for line, (left, top, right, bottom) in page_text(path, page):
            for word in re.finditer(r"\S+", line):
                start, end = (left + (right - left) * n / len(line) for n in word.span())
                is_level = right - left > bottom - top
                box = (start, top, end, bottom) if is_level else (left, top, right, bottom)
                words.append(Word(word[0], box, page))
    return words
