"""What viewers show of a damaged file, we read."""

import io
import zlib

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image
from png_files import chunk, with_chunks
from scenes import difference, encoded, scene

from lookalike import UnreadablePicture
from lookalike.pictures.decode import decode
from lookalike.pictures.facts import read_facts

CLEAN = scene(0)
PNG = encoded(CLEAN)
XMP = b"XML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(b"<li>an earlier document</li>" * 60_000)


def packed_tiff():
    buffer = io.BytesIO()
    tifffile.imwrite(buffer, np.asarray(CLEAN), compression="zlib", rowsperstrip=8)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        with_chunks(PNG, chunk(b"tEXt", b"Title\0x")[:-1] + b"?"),
        with_chunks(PNG, chunk(b"gAMA", (100_000).to_bytes(4))[:-1] + b"?"),
        with_chunks(PNG, chunk(b"iTXt", XMP)),
        PNG[:-12] + chunk(b"iTXt", XMP) + PNG[-12:],
    ],
    ids=["checksum of text", "checksum of gamma", "large XMP", "large XMP at the end"],
)
def test_odd_metadata_in_a_png_changes_nothing(data):
    assert decode(data).pixel_hash == decode(PNG).pixel_hash
    assert not read_facts(data).is_damaged


WHOLE = {
    "PNG": lambda: PNG,
    "16-bit PNG": lambda: imagecodecs.png_encode(np.asarray(CLEAN, np.uint16) * 257),
    "GIF": lambda: encoded(CLEAN, "GIF", interlace=False),
    "BMP": lambda: encoded(CLEAN, "BMP"),
    "WebP": lambda: encoded(CLEAN, "WEBP"),
    "TIFF": lambda: encoded(CLEAN, "TIFF"),
    "packed TIFF": packed_tiff,
}


@pytest.mark.parametrize("kind", WHOLE)
def test_a_file_cut_short_shows_what_there_is_and_is_marked(kind):
    whole = WHOLE[kind]()
    cut = whole[: len(whole) * 9 // 10]
    picture = decode(cut)
    assert difference(picture.rgb[50:180], decode(whole).rgb[50:180]) == 0
    assert read_facts(cut).is_damaged
    assert picture.pixel_hash == b""


def test_a_file_cut_before_its_pixels_is_refused():
    with pytest.raises(UnreadablePicture, match="cut short"):
        decode(PNG[: PNG.index(b"IDAT") + 6])


def test_a_raw_file_that_cannot_be_developed_gives_its_largest_preview(tmp_path):
    exif = Image.Exif()
    exif[274] = 6
    previews = [
        encoded(x.rotate(90, expand=True), "JPEG", quality=95) for x in (CLEAN.reduce(4), CLEAN)
    ]
    (tmp_path / "a.nef").write_bytes(exif.tobytes()[6:] + b"".join(previews) + bytes(5000))
    picture = decode(tmp_path / "a.nef")
    assert (picture.format, picture.pixel_hash) == ("raw", b"")
    assert difference(picture, CLEAN) < 8
    (tmp_path / "a.nef").write_bytes(exif.tobytes()[6:] + bytes(5000))
    with pytest.raises(UnreadablePicture, match="without a preview"):
        decode(tmp_path / "a.nef")
