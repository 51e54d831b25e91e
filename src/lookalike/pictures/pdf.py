"""Render the first page of a PDF or Illustrator file."""

import threading
from typing import IO

import pypdfium2
from PIL import Image

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe.


def render_pdf(stream: IO[bytes], side: int) -> tuple[Image.Image, tuple[int, int]]:
    """The page with its longer side at `side`, and its size in points."""
    with _ONE_AT_A_TIME, pypdfium2.PdfDocument(stream) as document:
        page = document[0]
        width, height = page.get_size()
        bitmap = page.render(scale=side / max(width, height), fill_color=(255, 255, 255, 0))
        image = bitmap.to_pil().copy()
        bitmap.close()
    return image, (max(1, round(width)), max(1, round(height)))


def read_summary(stream: IO[bytes]) -> tuple[int, dict[str, str]]:
    """The number of pages, and the document's "Title", "Description" and "Keywords"."""
    keys = {"Title": "Title", "Description": "Subject", "Keywords": "Keywords"}
    with _ONE_AT_A_TIME, pypdfium2.PdfDocument(stream) as document:
        return len(document), {name: document.get_metadata_value(key) for name, key in keys.items()}
