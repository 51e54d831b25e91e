"""Render the pages of a PDF or Illustrator file."""

from collections.abc import Iterator
from typing import IO

import pypdfium2
from PIL import Image

from lookalike.pictures.limits import check_pixels
from lookalike.pictures.pdf import open_document
from lookalike.pictures.picture import fitted
from lookalike.pictures.raster import Raster, Request


def read(stream: IO[bytes], request: Request) -> Iterator[Raster]:
    """Pages on white paper, with their size in points."""
    with open_document(stream) as document:
        for index in request.page_indices(len(document)):
            page = document[index]
            width, height = page.get_size()
            side = request.render_side((width, height))
            check_pixels(*fitted((width, height), side))
            image = _drawn(page, side, paper_opacity=255)
            if image.convert("L").getextrema() == (255, 255):
                # A white logo is made for another ground, and would be lost on paper.
                ink = _drawn(page, side, paper_opacity=0)
                image = ink if ink.getbbox() else image
            page.close()
            size = max(1, round(width)), max(1, round(height))
            yield Raster(image, "pdf", size, unseen=None)


def _drawn(page: pypdfium2.PdfPage, side: int, paper_opacity: int) -> Image.Image:
    paper = (255, 255, 255, paper_opacity)
    bitmap = page.render(scale=side / max(page.get_size()), fill_color=paper)
    image: Image.Image = bitmap.to_pil().copy()
    bitmap.close()
    return image
