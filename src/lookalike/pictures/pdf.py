"""Open a PDF, and read its own text. PDFium is not thread-safe: call these through `pool`."""

import ctypes
import itertools
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, NamedTuple

import pypdfium2
from pypdfium2 import raw as pdfium

from lookalike.errors import UnreadablePicture
from lookalike.pictures.opening import File, opened
from lookalike.pictures.raster import Request

_GRID = 100_000  # PDFium gives positions on the upright page in whole pixels only.
_HYPHENS_AT_LINE_ENDS = {0x02: None, 0xFFFE: None}


class TextBox(NamedTuple):
    """A line of text, and its left, top, right and bottom as fractions of the upright page."""

    text: str
    box: tuple[float, float, float, float]


@contextmanager
def open_document(stream: IO[bytes]) -> Iterator[pypdfium2.PdfDocument]:
    """The document, with what was typed into its forms."""
    try:
        document = pypdfium2.PdfDocument(stream)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pdfium.FPDF_ERR_PASSWORD:
            raise UnreadablePicture("the PDF needs a password") from None
        raise
    with document:
        document.init_forms()
        if document.formenv:
            pdfium.FPDF_SetFormFieldHighlightAlpha(document.formenv, 0)
        yield document


def read_summary(stream: IO[bytes]) -> tuple[int, dict[str, str]]:
    """The number of pages, and the document's "Title", "Description" and "Keywords"."""
    keys = {"Title": "Title", "Description": "Subject", "Keywords": "Keywords"}
    words = {}
    with open_document(stream) as document:
        for name, key in keys.items():
            with suppress(UnicodeError):
                words[name] = document.get_metadata_value(key)
        return len(document), words


def page_text(file: File, page: int = 1) -> list[TextBox]:
    """The lines of a page's own text, in reading order. A scan has none.

    Args:
        file: A path, or the bytes of a PDF.
        page: The page, from 1.

    Raises:
        UnreadablePicture: It is no PDF, or has no such page.
    """
    with opened(file) as (stream, _), open_document(stream) as document:
        [index] = Request([page], None, 0).page_indices(len(document))
        return list(_lines(document[index]))


def _lines(page: pypdfium2.PdfPage) -> Iterator[TextBox]:
    text = page.get_textpage()
    codes = [pdfium.FPDFText_GetUnicode(text, place) for place in range(text.count_chars())]
    for is_break, run in itertools.groupby(range(len(codes)), lambda i: codes[i] in (10, 13)):
        places = list(run)
        if is_break or not (count := text.count_rects(places[0], len(places))):
            continue
        line = "".join(chr(min(codes[place], 0x10FFFF)) for place in places)
        # Characters beyond the first 65,536 may come as two halves.
        line = line.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        line = line.translate(_HYPHENS_AT_LINE_ENDS).replace("\0", "").strip()
        rects = [text.get_rect(i) for i in range(count)]
        corners = [_upright(page, *rect[i : i + 2]) for rect in rects for i in (0, 2)]
        across, down = zip(*corners, strict=True)
        if line:
            yield TextBox(line, (min(across), min(down), max(across), max(down)))


def _upright(page: pypdfium2.PdfPage, x: float, y: float) -> tuple[float, float]:
    across, down = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDF_PageToDevice(page, 0, 0, _GRID, _GRID, 0, x, y, across, down)
    return min(max(across.value / _GRID, 0), 1), min(max(down.value / _GRID, 0), 1)
