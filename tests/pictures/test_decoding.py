"""Each awkward file gives the picture of its clean twin."""

import io
import struct

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms, ImageDraw
from scenes import difference, encoded, scene

from lookalike import InputError, Region, UnreadablePicture
from lookalike.pictures.decode import decode

CLEAN = scene(0, (96, 64))
GREY = np.asarray(CLEAN.convert("L"))
T = Image.Transpose
STORED_AS = {
    1: [], 2: [T.FLIP_LEFT_RIGHT], 3: [T.ROTATE_180], 4: [T.FLIP_TOP_BOTTOM], 5: [T.TRANSPOSE],
    6: [T.ROTATE_90], 7: [T.TRANSVERSE], 8: [T.ROTATE_270],
}  # fmt: skip


def stored(orientation, format, image=CLEAN):
    for turn in STORED_AS[orientation]:
        image = image.transpose(turn)
    exif = Image.Exif()
    exif[274] = orientation
    if format != "HEIC":
        return encoded(image, format, exif=exif, **({} if format == "TIFF" else {"quality": 95}))
    buffer = io.BytesIO()
    heif = pillow_heif.from_bytes("RGB", image.size, image.tobytes())
    heif.save(buffer, exif=exif.tobytes(), quality=95)
    return buffer.getvalue()


@pytest.mark.parametrize("format", ["JPEG", "WEBP", "TIFF", "AVIF", "HEIC", "PNG"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_orientation_is_applied_once(orientation, format):
    picture = decode(stored(orientation, format))
    assert picture.size == (96, 64)
    assert difference(picture, CLEAN) < 12


def test_a_region_is_in_upright_pixels_also_of_a_large_turned_jpeg():
    large = scene(0, (3000, 2000))
    part = decode(stored(6, "JPEG", large), Region(1500, 200, 900, 600))
    assert part.size == (900, 600)
    assert difference(part, decode(large.crop((1500, 200, 2400, 800)))) < 4


def test_a_region_outside_the_picture_is_refused():
    with pytest.raises(InputError, match="none of the 96 x 64"):
        decode(CLEAN, Region(96, 0, 10, 10))


def swapped_primaries():
    """An sRGB profile in which red and blue have changed places."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    red, blue = profile.index(b"rXYZ"), profile.index(b"bXYZ")
    profile[red], profile[blue] = profile[blue], profile[red]
    return bytes(profile)


def deep(values, suffix):
    return cv2.imencode(suffix, values[..., ::-1] if values.ndim == 3 else values)[1].tobytes()


RGB = np.asarray(CLEAN)
COLOUR_TWINS = {
    "ICC": lambda: encoded(Image.fromarray(RGB[..., ::-1]), icc_profile=swapped_primaries()),
    "broken ICC": lambda: encoded(CLEAN, icc_profile=swapped_primaries()[:100]),
    "CMYK TIFF": lambda: encoded(CLEAN.convert("CMYK"), "TIFF"),
    "CMYK JPEG": lambda: encoded(CLEAN.convert("CMYK"), "JPEG", quality=100),
    "Lab": lambda: encoded(CLEAN.convert("LAB"), "TIFF"),
    "16-bit PNG": lambda: deep(RGB.astype(np.uint16) * 257, ".png"),
    "12 in 16 PNG": lambda: deep(RGB.astype(np.uint16) * 16, ".png"),
    "12 in 16 TIFF": lambda: deep(RGB.astype(np.uint16) * 16, ".tif"),
    "opaque RGBA": lambda: encoded(CLEAN.convert("RGBA")),
    "BMP": lambda: encoded(CLEAN, "BMP"),
    "PPM": lambda: encoded(CLEAN, "PPM"),
    "JPEG 2000": lambda: encoded(CLEAN, "JPEG2000"),
    "ICO": lambda: encoded(CLEAN, "ICO", sizes=[(24, 16), (96, 64)]),
    "PSD": lambda: (
        struct.pack(">4sH6xHIIHH3IH", b"8BPS", 1, 3, 64, 96, 8, 3, 0, 0, 0, 0)
        + RGB.transpose(2, 0, 1).tobytes()
    ),
    "pages": lambda: encoded(CLEAN, "TIFF", save_all=True, append_images=[scene(1)]),
    "animation": lambda: encoded(
        CLEAN, "WEBP", lossless=True, save_all=True, append_images=[scene(1, (96, 64))]
    ),
    "array": lambda: RGB,
    "float array": lambda: RGB / 255,
}


@pytest.mark.parametrize("kind", COLOUR_TWINS)
def test_colour_twins(kind):
    picture = decode(COLOUR_TWINS[kind]())
    assert difference(picture, CLEAN) < 1.5
    assert picture.alpha is None


@pytest.mark.parametrize("suffix", [".png", ".tif", ".pgm"])
@pytest.mark.parametrize("factor", [257, 16])
def test_deep_grey_is_not_clipped(factor, suffix):
    assert difference(decode(deep(GREY.astype(np.uint16) * factor, suffix)).grey, GREY) < 1


@pytest.mark.parametrize("white", [1, 255])
def test_float_grey(white):
    image = Image.fromarray(GREY.astype(np.float32) * white / 255)
    assert difference(decode(encoded(image, "TIFF")).grey, GREY) < 1


def test_one_bit():
    image = Image.fromarray(GREY > 128)
    assert difference(decode(encoded(image)), image.convert("RGB")) == 0


def disc(ink, ground):
    image = Image.new("RGBA", (64, 64), ground)
    ImageDraw.Draw(image).circle((32, 32), 20, ink)
    return image


@pytest.mark.parametrize(("ink", "shown_on"), [("black", "white"), ("white", "black")])
@pytest.mark.parametrize("hidden", ["#0000", "#fff0", "#f000"])
def test_a_drawing_on_transparency_stays_visible(ink, shown_on, hidden):
    picture = decode(encoded(disc(ink, hidden)))
    assert difference(picture, disc(ink, shown_on).convert("RGB")) == 0
    assert picture.alpha is not None


@pytest.mark.parametrize("format", ["PNG", "GIF"])
def test_a_palette_with_transparency(format):
    image = disc("red", "blue").convert("RGB").quantize(2)
    data = encoded(image, format, transparency=image.getpixel((0, 0)))
    assert difference(decode(data), disc("red", "white").convert("RGB")) == 0


@pytest.mark.parametrize("boxed", [False, True])
@pytest.mark.parametrize("size", [(96, 64), (401, 77), (640, 360)])
def test_jpeg_xl(size, boxed, monkeypatch):
    import pillow_jxl  # noqa: F401  (registers the writer)

    data = encoded(scene(0, size), "JXL", lossless=True, use_container=boxed, effort=1)
    assert difference(decode(data), decode(scene(0, size))) == 0
    monkeypatch.setattr("lookalike.pictures.limits.MAX_PIXELS", 100)
    with pytest.raises(UnreadablePicture, match="{} x {} is over".format(*size)):
        decode(data[:100])


def test_camera_raw(tmp_path):
    import tifffile

    light = np.asarray(scene(0, (192, 128)).convert("L"), float) / 255
    identity = [x for value in np.eye(3, dtype=int).ravel() for x in (value, 1)]
    tags = [
        (50706, "B", 4, (1, 4, 0, 0)), (33421, "H", 2, (2, 2)), (33422, "B", 4, (0, 1, 1, 2)),
        (50721, "2i", 9, identity), (50717, "H", 1, 65535), (50728, "2I", 3, (1,) * 6),
    ]  # fmt: skip
    sensor = (light**2.2 * 65535).astype(np.uint16)
    tifffile.imwrite(tmp_path / "a.DNG", sensor, photometric="CFA", extratags=tags)
    picture = decode(tmp_path / "a.DNG", side=96)
    assert decode(tmp_path / "a.DNG").grey.shape == (128, 192)
    assert (picture.format, picture.size) == ("raw", (192, 128))
    assert np.corrcoef(picture.grey.ravel(), GREY.ravel())[0, 1] > 0.95


@pytest.mark.parametrize("name", ["a.pdf", "a.ai"])
def test_the_first_page_of_a_pdf(name, tmp_path):
    page = scene(0, (448, 300))
    page.save(tmp_path / name, "PDF", save_all=True, append_images=[scene(1)], quality=95)
    assert difference(decode(tmp_path / name), page) < 8


@pytest.mark.parametrize("name", ["a.JPG", "a.svg", "a.nef", "a", "a.txt"])
def test_content_decides_and_not_the_name(name, tmp_path):
    CLEAN.save(tmp_path / name, "PNG")
    assert difference(decode(tmp_path / name), CLEAN) == 0


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_cut_short_shows_what_there_is(progressive):
    whole = encoded(scene(0), "JPEG", quality=90, progressive=progressive)
    assert difference(decode(whole[: len(whole) * 9 // 10]).rgb[:180], decode(whole).rgb[:180]) < 4


def test_equal_pixels_hash_alike_and_one_changed_pixel_does_not():
    large = scene(0, (2000, 1500))
    hashes = [decode(encoded(large, format)).pixel_hash for format in ("PNG", "BMP")]
    red, green, blue = large.getpixel((5, 5))
    large.putpixel((5, 5), (red ^ 1, green, blue))
    assert hashes[0] == hashes[1] != decode(large).pixel_hash


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP", "GIF", "TIFF", "AVIF", "BMP", "PDF"])
def test_any_damage_gives_a_picture_or_one_line(format, recwarn):
    random, whole, refused = np.random.default_rng(0), encoded(CLEAN, format), 0
    for _ in range(25):
        data = np.frombuffer(whole, np.uint8)[: random.choice([12, 200, len(whole)])].copy()
        data[random.integers(len(data), size=4)] = random.integers(256, size=4)
        try:
            assert decode(data.tobytes()).rgb.shape[2] == 3
        except UnreadablePicture as error:
            refused += 1
            assert len(str(error).splitlines()) == 1
    assert refused


@pytest.mark.parametrize("value", [np.zeros((3, 3, 7)), np.zeros((0, 4)), np.array([["a"]]), 5])
def test_a_value_that_is_no_picture_is_refused(value):
    with pytest.raises(InputError, match="array"):
        decode(value)
