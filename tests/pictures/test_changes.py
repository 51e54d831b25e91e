"""Only the files that the first decoder misread need describing again."""

import io

import imagecodecs
import numpy as np
import pillow_heif
import pytest
from png_files import chunk, with_chunks
from scenes import encoded, scene

from lookalike.pictures import changes
from lookalike.pictures.picture import DECODER_VERSION

PICTURE = scene(0, (96, 64))
PNG = encoded(PICTURE)


def heic(**options):
    buffer = io.BytesIO()
    pillow_heif.from_pillow(PICTURE).save(buffer, **options)
    return buffer.getvalue()


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF"])
def test_an_ordinary_picture_is_as_before_and_a_long_one_is_not(format):
    assert changes.decodes_as_before(encoded(PICTURE, format), 1)
    assert not changes.decodes_as_before(encoded(PICTURE.resize((96, 20)), format), 1)


def test_a_tag_that_means_srgb_changes_nothing():
    assert changes.decodes_as_before(with_chunks(PNG, chunk(b"gAMA", (45455).to_bytes(4))), 1)
    assert changes.decodes_as_before(heic(), 1)


MISREAD = {
    "gamma": lambda: with_chunks(PNG, chunk(b"gAMA", (100_000).to_bytes(4))),
    "Display P3": lambda: heic(color_primaries=12, transfer_characteristics=13),
    "16 bits": lambda: imagecodecs.png_encode(np.asarray(PICTURE, np.uint16)),
    "PDF": lambda: encoded(PICTURE, "PDF"),
    "SVG": lambda: b"<svg/>",
    "no picture": lambda: b"words",
}


@pytest.mark.parametrize("kind", MISREAD)
def test_what_was_misread_is_read_again_once(kind):
    assert not changes.decodes_as_before(MISREAD[kind](), 1)
    assert changes.decodes_as_before(MISREAD[kind](), DECODER_VERSION)
