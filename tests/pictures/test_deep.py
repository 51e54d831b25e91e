"""A picture of more than 8 bits gives the picture of its 8-bit view."""

import io
import struct

import imagecodecs
import numpy as np
import pytest
import skimage.color
import tifffile
from PIL import Image, ImageCms
from scenes import difference, encoded, scene

from lookalike import Region
from lookalike.pictures.decode import decode
from lookalike.pictures.facts import read_facts

RGB = np.array(scene(0, (96, 64)))
RGB[:2, :2], RGB[-2:, -2:] = 0, 255
GREY = np.asarray(Image.fromarray(RGB).convert("L"))
ALPHA = np.tile(np.linspace(0, 255, 96).astype(np.uint8), (64, 1))
RGBA = np.dstack([RGB, ALPHA])
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def words(values, span=65535, low=0):
    return np.rint(values / 255 * span + low).astype(np.uint16)


def tiff(values, **options):
    buffer = io.BytesIO()
    tifffile.imwrite(buffer, values, **{"photometric": "rgb" if values.ndim > 2 else 1} | options)
    return buffer.getvalue()


def with_stray_pixels(values):
    values = np.tile(values, (2, 2))
    values[50, 50], values[60, 60] = 0, 65535
    return values


TWINS = {
    "thermal band": (GREY, lambda: tiff(words(GREY, 1500, 29000))),
    "thermal band, PNG": (GREY, lambda: imagecodecs.png_encode(words(GREY, 1500, 7000))),
    "dead and hot pixels": (
        np.tile(GREY, (2, 2)), lambda: tiff(with_stray_pixels(words(GREY, 1500, 7000)))),
    "degrees": (GREY, lambda: tiff(GREY.astype(np.float32) / 17 + 20)),
    "signed": (GREY, lambda: tiff(GREY.astype(np.int16) * 8 - 1000)),
    "10 bits": (GREY, lambda: tiff(words(GREY, 1023))),
    "14 bits": (GREY, lambda: tiff(words(GREY, 16383), compression="lzw", predictor=True)),
    "12 bits, packed": (GREY, lambda: tiff(words(GREY, 4095), bitspersample=12)),
    "32 bits": (GREY, lambda: tiff(GREY.astype(np.uint32) * 0x01010101)),
    "MinIsWhite": (GREY, lambda: tiff(words(255 - GREY), photometric="miniswhite")),
    "dark, with a profile": (RGB // 8, lambda: tiff(words(RGB // 8) + 1, iccprofile=PROFILE)),
    "dark, widened": (RGB // 8, lambda: tiff(words(RGB // 8))),
    "half-float": (RGB, lambda: tiff((RGB / 255).astype(np.float16))),
    "JPEG 2000": (RGB, lambda: imagecodecs.jpeg2k_encode(words(RGB))),
    "float": (RGB, lambda: tiff(np.float32(RGB / 255), compression="zlib", predictor=True)),
    "double": (RGB, lambda: tiff(RGB / 255)),
    "planes": (RGB, lambda: tiff(words(RGB).transpose(2, 0, 1), planarconfig="separate")),
    "tiles": (RGB, lambda: tiff(words(RGB), tile=(32, 32), compression="zstd")),
    "turned": (RGB, lambda: tiff(words(np.rot90(RGB)), extratags=[(274, "H", 1, 6)])),
    "BigTIFF": (RGB, lambda: tiff(RGB, bigtiff=True)),
    "BigTIFF, big end first": (RGB, lambda: tiff(RGB, bigtiff=True, byteorder=">")),
    "BigTIFF, deep": (RGB, lambda: tiff(words(RGB), bigtiff=True, byteorder=">")),
    "saved selection": (RGB, lambda: tiff(words(RGBA), extrasamples=["unspecified"])),
    "12-bit RGBA": (RGBA, lambda: tiff(words(RGBA, 4095), extrasamples=["unassalpha"])),
    "12-bit RGBA, PNG": (RGBA, lambda: imagecodecs.png_encode(words(RGBA, 4095))),
    "12-bit RGB, 16-bit alpha": (
        RGBA, lambda: imagecodecs.png_encode(np.dstack([words(RGB, 4095), words(ALPHA)]))),
    "grey and alpha": (
        np.dstack([GREY, ALPHA]), lambda: imagecodecs.png_encode(words(np.dstack([GREY, ALPHA])))),
    "float RGBA": (RGBA, lambda: tiff(np.float32(RGBA / 255), extrasamples=["unassalpha"])),
    "premultiplied": (RGBA, lambda: tiff(
        np.dstack([RGB * (ALPHA[..., None] / 255), ALPHA]) / 255, extrasamples=["assocalpha"])),
    "wide integers": (RGB // 8, lambda: np.int64(RGB // 8)),
}  # fmt: skip


@pytest.mark.parametrize("kind", TWINS)
def test_deep_twins(kind):
    view, make = TWINS[kind]
    assert difference(decode(make()), decode(Image.fromarray(view))) < 0.6


def test_a_large_deep_picture_and_a_region_of_it():
    large = scene(0, (2001, 1500))
    data, region = tiff(words(np.asarray(large))), Region(900, 300, 500, 400)
    assert difference(decode(data), decode(large)) < 2.5
    assert difference(decode(data, region), decode(large, region)) < 0.6


def test_lamps_in_a_rendering_neither_darken_it_nor_make_it_transparent():
    values = np.float32(RGBA / 255)
    values[-2:, -2:, :3] = 40
    assert difference(decode(tiff(values, extrasamples=["unassalpha"])), decode(RGBA)) < 0.6


def test_16_bit_lab():
    lab = skimage.color.rgb2lab(RGB, illuminant="D50") * (655.35, 256, 256)
    data = tiff(lab.astype(np.int32).astype(np.uint16), photometric="cielab")
    assert difference(decode(data).grey, GREY) < 6


def test_missing_values_are_black_and_spoil_nothing_else():
    values = np.float32(GREY / 255)
    values[0, :3] = np.nan, np.inf, -np.inf
    grey = decode(tiff(values)).grey
    assert grey[0, :3].tolist() == [0, 255, 0]
    assert difference(grey[1:], GREY[1:]) == 0


def test_the_pixel_hash_covers_every_bit():
    master = words(RGB) ^ 1
    files = [encoded(Image.fromarray(RGB)), *map(imagecodecs.png_encode, (master, master ^ 2))]
    assert len({decode(file).pixel_hash for file in files}) == 3
    assert decode(tiff(master, byteorder=">")).pixel_hash == decode(files[1]).pixel_hash


def test_jpeg_xl_is_read_at_8_bits_and_so_has_no_pixel_hash():
    data = imagecodecs.jpegxl_encode(words(LINEAR * 255), transfer=8)  # That is, linear light.
    plain = imagecodecs.jpegxl_encode(RGB)
    assert (read_facts(data).bit_depth, read_facts(plain).bit_depth) == (16, 8)
    assert difference(decode(data), RGB) < 1.5
    assert decode(data).pixel_hash == b""


def psd(planes, layers=b""):
    height, width, channels = planes.shape
    header = struct.pack(">H6xHIIHH", 1, channels, height, width, 8 * planes.itemsize, 3)
    pixels = planes.transpose(2, 0, 1).astype(planes.dtype.newbyteorder(">")).tobytes()
    return b"8BPS" + header + bytes(8) + struct.pack(">I", len(layers)) + layers + bytes(2) + pixels


def one_layer(count):
    """An empty layer. A negative count says that the first further channel is transparency."""
    record = struct.pack(">h4iH4s4s4BI", count, 0, 0, 0, 0, 0, b"8BIM", b"norm", 255, 0, 0, 0, 12)
    return struct.pack(">I", len(record) + 12) + record + bytes(16)


LINEAR = np.where(RGB <= 10, RGB / 255 / 12.92, ((RGB / 255 + 0.055) / 1.055) ** 2.4)
ON_WHITE = np.asarray(decode(RGBA).rgb)


@pytest.mark.parametrize(
    ("data", "view"),
    [
        (psd(words(RGB)), RGB),
        (psd(np.float32(LINEAR)), RGB),
        (psd(RGBA), RGB),
        (psd(RGBA, one_layer(1)), RGB),
        (psd(np.dstack([ON_WHITE, ALPHA]), one_layer(-1)), RGBA),
        (psd(np.dstack([ON_WHITE, ALPHA])), RGBA),
    ],
    ids=["16 bits", "32 bits", "selection", "selection and layer", "transparency", "flat"],
)
def test_photoshop(data, view):
    picture = decode(data)
    assert difference(picture, decode(view)) < 1.5
    assert (picture.alpha is not None) == (view.shape[2] == 4)
