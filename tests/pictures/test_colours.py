"""Colour that is tagged without ICC gives the colour that was meant."""

import io
import struct

import imagecodecs
import numpy as np
import pillow_heif
import pytest
from PIL import Image
from PIL.ExifTags import IFD
from png_files import chunk, with_chunks
from scenes import encoded

from lookalike.pictures.decode import decode

MEANT = (200, 60, 50)
LIGHT = ((np.array(MEANT) / 255 + 0.055) / 1.055) ** 2.4
# From linear sRGB, as CSS Color 4 and ITU-R BT.2087 print them.
P3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]]) @ LIGHT
BT2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]] @ LIGHT
ADOBE = np.array([[0.7152, 0.2848, 0], [0, 1, 0], [0, 0.0412, 0.9588]]) @ LIGHT


def pq(nits):
    power = (nits / 10_000) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375


def hlg(nits):
    shown = nits / 1000
    scene = shown * (shown @ [0.2627, 0.678, 0.0593]) ** (-0.2 / 1.2)
    upper = 0.17883277 * np.log(np.maximum(12 * scene, 1) - 0.28466892) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), upper)


CODINGS = {
    "Display P3": (12, 13, 1.055 * P3 ** (1 / 2.4) - 0.055),
    "PQ": (9, 16, pq(BT2020 * 203)),
    "HLG": (9, 18, hlg(BT2020 * 203)),
    "linear": (1, 8, LIGHT),
}


def filled(colour, bits):
    levels = np.rint(np.asarray(colour) * (2**bits - 1)).astype(np.uint16 if bits > 8 else np.uint8)
    return np.tile(levels, (64, 64, 1))


def tagged(format, bits, primaries, transfer, colour):
    if format == "PNG":
        png = imagecodecs.png_encode(filled(colour, 16 if bits > 8 else 8))
        return with_chunks(png, chunk(b"cICP", bytes([primaries, transfer, 0, 1])))
    if format == "AVIF":
        return imagecodecs.avif_encode(
            filled(colour, bits), 95, bitspersample=bits, primaries=primaries, transfer=transfer
        )
    mode, values = ("RGB;16", filled(colour, 16)) if bits > 8 else ("RGB", filled(colour, 8))
    buffer = io.BytesIO()
    pillow_heif.from_bytes(mode, (64, 64), values.tobytes()).save(
        buffer, quality=95, color_primaries=primaries, transfer_characteristics=transfer
    )
    return buffer.getvalue()


def colour_of(data):
    return decode(data).rgb[32, 32].tolist()


@pytest.mark.parametrize("bits", [8, 10])
@pytest.mark.parametrize("format", ["PNG", "AVIF", "HEIC"])
@pytest.mark.parametrize("coding", CODINGS)
def test_code_points(coding, format, bits):
    error = 2 if bits > 8 else 6
    assert colour_of(tagged(format, bits, *CODINGS[coding])) == pytest.approx(MEANT, abs=error)


def test_highlights_are_compressed_and_not_clipped():
    nits = np.array([20, 100, 203, 400, 1000, 4000])
    ramp = np.tile(np.rint(pq(nits) * 65535).astype(np.uint16)[:, None], (8, 1, 3))
    png = with_chunks(imagecodecs.png_encode(ramp), chunk(b"cICP", bytes([9, 16, 0, 1])))
    levels = decode(png).grey[0].astype(int)
    assert (levels[0], levels[1], levels[-1]) == (88, 186, 255)
    assert (np.diff(levels) > 0).all()


def gamma(value):
    return chunk(b"gAMA", struct.pack(">I", round(100_000 / value)))


P3_CORNERS = struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)


@pytest.mark.parametrize(
    ("stored", "chunks"),
    [
        (LIGHT, [gamma(1)]),
        (LIGHT ** (1 / 1.8), [gamma(1.8)]),
        (np.array(MEANT) / 255, [gamma(2.2)]),
        (np.array(MEANT) / 255, [gamma(1), chunk(b"sRGB", b"\0")]),
        (np.array(MEANT) / 255, [chunk(b"gAMA", bytes(4))]),
        (np.array(MEANT) / 255, [gamma(2.2), chunk(b"cHRM", bytes(32))]),
        (P3 ** (1 / 1.8), [gamma(1.8), chunk(b"cHRM", P3_CORNERS)]),
        ((16 + np.array(MEANT) * 219 / 255) / 255, [chunk(b"cICP", bytes([1, 13, 0, 0]))]),
    ],
)
@pytest.mark.parametrize("bits", [8, 16])
def test_png_chunks(stored, chunks, bits):
    png = with_chunks(imagecodecs.png_encode(filled(stored, bits)), *chunks)
    assert colour_of(png) == pytest.approx(MEANT, abs=1)


@pytest.mark.parametrize("order", "<>")
def test_adobe_rgb_as_cameras_mark_it(order):
    exif = Image.Exif()
    exif.endian = order
    exif[IFD.Exif] = {IFD.Interop: {1: "R03"}}
    image = Image.fromarray(filled(ADOBE ** (1 / 2.2), 8))
    assert colour_of(encoded(image, "JPEG", quality=100, exif=exif)) == pytest.approx(MEANT, abs=2)
