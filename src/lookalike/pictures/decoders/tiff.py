"""Read TIFF. Pillow takes ordinary pages, and tifffile the deep, the unusual and the damaged."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import IO

import numpy as np
from PIL import Image
from PIL.ExifTags import Base

from lookalike.errors import UnreadablePicture
from lookalike.pictures import deep
from lookalike.pictures.decoders.pillow import load, open_image, raster_of
from lookalike.pictures.limits import MAX_PIXELS, check_pixels
from lookalike.pictures.raster import Raster, Request
from lookalike.pictures.structure.chunks import length_of
from lookalike.pictures.structure.tiff import Page, TiffStructure

_MIN_IS_WHITE, _MIN_IS_BLACK, _RGB = 0, 1, 2
_PREMULTIPLIED_ALPHA, _STRAIGHT_ALPHA = 1, 2
_UNSIGNED = (1, (1,), (1, 1, 1), (1, 1, 1, 1))


def read(stream: IO[bytes], request: Request) -> Iterator[Raster]:
    """The pages of a TIFF or BigTIFF file."""
    structure = TiffStructure(stream)
    pages = structure.pages()
    if not pages:
        raise UnreadablePicture("a damaged TIFF file")
    for index in request.page_indices(len(pages)):
        page = pages[index]
        check_pixels(page.tags[Base.ImageWidth], page.tags[Base.ImageLength])
        is_cut_short = structure.is_cut_short([page])
        raster = _read_page(stream, page, request, is_cut_short)
        holds_more = page.place > 0 or page.tags.next or is_cut_short
        yield replace(raster, unseen=None) if holds_more else raster


def _read_page(stream: IO[bytes], page: Page, request: Request, is_cut_short: bool) -> Raster:
    colours = page.tags.get(Base.PhotometricInterpretation, _MIN_IS_BLACK)
    if colours not in (_MIN_IS_WHITE, _MIN_IS_BLACK, _RGB):
        try:
            raster = _with_pillow(stream, page, request, is_cut_short)
        except UnreadablePicture:
            raster = _with_libtiff(stream, page)
        return replace(raster, unseen=None) if page.bit_depth > 8 else raster
    if page.bit_depth <= 8 and page.tags.get(Base.SampleFormat, 1) in _UNSIGNED:
        with suppress(UnreadablePicture, OSError, SyntaxError, ValueError):
            return _with_pillow(stream, page, request, is_cut_short)
    return _with_tifffile(stream, page, request)


def _with_pillow(stream: IO[bytes], page: Page, request: Request, is_cut_short: bool) -> Raster:
    image = open_image(stream)
    image.seek(page.place)
    load(image, is_cut_short)
    return raster_of(image, request, "tiff")


def _with_libtiff(stream: IO[bytes], page: Page) -> Raster:
    """For colour spaces that neither of the others converts, such as 16-bit Lab and LogLuv."""
    import imagecodecs

    stream.seek(0)
    image = Image.fromarray(imagecodecs.tiff_decode(stream.read(), page.place, asrgb=True))
    return Raster(image, "tiff", image.size)


def _with_tifffile(stream: IO[bytes], page: Page, request: Request) -> Raster:
    import tifffile

    length = length_of(stream)
    with tifffile.TiffFile(stream, offset=0) as tiff:
        stored = tiff.pages.get(page.place).aspage()
        if stored.size > 4 * MAX_PIXELS:
            raise UnreadablePicture(
                f"its channels hold over {4 * MAX_PIXELS // 10**6} million values"
            )
        segments = zip(stored.dataoffsets, stored.databytecounts, strict=False)
        # A strip of no length is left black.
        stored.databytecounts = tuple(n if start + n <= length else 0 for start, n in segments)
        if not any(stored.databytecounts):
            raise UnreadablePicture("the file is cut short before its pixels")
        planes = stored.asarray(squeeze=False, maxworkers=1)[:, 0]
    values = planes[0] if len(planes) == 1 else np.moveaxis(planes[..., 0], 0, -1)
    colours = 3 if stored.photometric == _RGB else 1
    # Further channels are saved selections or other wavelengths, unless they are marked as alpha.
    extra = (*stored.extrasamples, _STRAIGHT_ALPHA if colours == 3 else 0)[0]
    has_alpha = extra in (_PREMULTIPLIED_ALPHA, _STRAIGHT_ALPHA)
    profile = page.tags.get(Base.InterColorProfile)
    is_for_display = values.dtype.kind in "ub" and (profile or page.bit_depth <= 8)
    samples = deep.Samples(
        values[..., : colours + has_alpha],
        white=2**page.bit_depth - 1 if is_for_display else None,
        profile=profile,
        is_inverted=page.tags.get(Base.PhotometricInterpretation) == _MIN_IS_WHITE,
        is_premultiplied=extra == _PREMULTIPLIED_ALPHA,
    )
    raster = deep.to_raster(samples, request, "tiff", page.tags.get(Base.Orientation, 1))
    return raster if samples.values.shape == values.shape else replace(raster, unseen=None)
