"""Facts are the same in every format, and values that make no sense are absent."""

import io
import pickle
import struct
from dataclasses import replace
from datetime import datetime

import cv2
import numpy as np
import pillow_heif
import pytest
import tifffile
from data import DATA
from PIL import Image, PngImagePlugin
from PIL.ExifTags import GPS, IFD, Base
from PIL.TiffImagePlugin import IFDRational
from scenes import encoded, scene

from lookalike.pictures.facts import Facts, read_facts

PICTURE = scene(0, (64, 48))
FORMATS = ["JPEG", "HEIC", "AVIF", "PNG", "WEBP", "TIFF", "BigTIFF", "RAW"]
PLACES = {
    "Florence": ((43, 46, 12), "N", (11, 15, 0), "E", 43.77, 11.25),
    "New York": ((40, 42, 36), "N", (74, 0, 36), "W", 40.71, -74.01),
    "Sydney": ((33, 52, 12), "S", (151, 12, 36), "E", -33.87, 151.21),
    "Quito": ((0, 13, 12), "S", (78, 30, 36), "W", -0.22, -78.51),
}
FILM = b"\0\0\0\x18ftypmp42" + bytes(200)


def exif_of(main=(), photo=(), gps=()):
    exif = Image.Exif()
    exif.update(main)
    for pointer, tags in ((IFD.Exif, photo), (IFD.GPSInfo, gps)):
        if tags:
            exif[pointer] = dict(tags)
    return exif


def gps_of(latitude, north, longitude, east):
    return {GPS.GPSLatitude: latitude, GPS.GPSLatitudeRef: north,
            GPS.GPSLongitude: longitude, GPS.GPSLongitudeRef: east}  # fmt: skip


def xmp_of(attributes="", elements=""):
    return f"""<?xpacket begin="\ufeff"?><x:xmpmeta xmlns:x="adobe:ns:meta/">
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description
    xmlns:e="http://ns.adobe.com/exif/1.0/" xmlns:tiff="http://ns.adobe.com/tiff/1.0/"
    xmlns:dc="http://purl.org/dc/elements/1.1/" {attributes}>{elements}</rdf:Description>
    </rdf:RDF></x:xmpmeta><?xpacket end="w"?>\0""".encode()


def facts_of(format="JPEG", exif=None, xmp=b""):
    exif = exif or Image.Exif()
    if format == "HEIC":
        buffer = io.BytesIO()
        pillow_heif.from_pillow(PICTURE).save(buffer, exif=exif.tobytes(), xmp=xmp or None)
        return read_facts(buffer.getvalue())
    if format == "PNG":
        info = PngImagePlugin.PngInfo()
        info.add_itxt("XML:com.adobe.xmp", xmp.decode(), zip=True)
        return read_facts(encoded(PICTURE, exif=exif, pnginfo=info))
    if format in ("TIFF", "BigTIFF", "RAW"):
        exif.update({Base.XMLPacket: xmp} if xmp else {})
        data = encoded(PICTURE, "TIFF", exif=exif.tobytes(), big_tiff=format == "BigTIFF")
        return read_facts(data, "a.NEF" if format == "RAW" else "")
    return read_facts(encoded(PICTURE, format, exif=exif, xmp=xmp))


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("place", PLACES)
def test_exif(format, place):
    *written, latitude, longitude = PLACES[place]
    time = {Base.DateTimeOriginal: "2008:12:31 23:59:58", Base.SubsecTimeOriginal: "25"}
    main = {Base.Make: "NIKON CORPORATION", Base.Model: "NIKON D90 ", Base.ImageDescription: "Us"}
    facts = facts_of(format, exif_of(main, time, gps_of(*written)))
    assert facts.taken == datetime(2008, 12, 31, 23, 59, 58, 250_000)
    assert (facts.latitude, facts.longitude) == pytest.approx((latitude, longitude))
    assert (facts.camera, facts.has_camera_metadata, facts.caption) == ("NIKON D90", True, "Us")
    assert (facts.frames, facts.is_damaged) == (1, False)
    assert pickle.loads(pickle.dumps(facts)) == facts


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("place", PLACES)
def test_xmp(format, place):
    north, north_ref, east, east_ref, latitude, longitude = PLACES[place]
    xmp = xmp_of(
        f'e:GPSLatitude="{north[0]},{north[1] + north[2] / 60}{north_ref}" tiff:Make="Apple" '
        'tiff:Model="iPhone 12" e:DateTimeOriginal="2021-01-01T00:30:00+13:00"',
        "<e:GPSLongitude>{},{},{}{}</e:GPSLongitude>".format(*east, east_ref)
        + '<dc:title><rdf:Alt><rdf:li xml:lang="en">Tokyo</rdf:li>'
        '<rdf:li xml:lang="x-default">東京</rdf:li></rdf:Alt></dc:title>'
        "<dc:subject><rdf:Bag><rdf:li>Müller</rdf:li><rdf:li>sea</rdf:li></rdf:Bag></dc:subject>",
    )
    facts = facts_of(format, xmp=xmp)
    assert (facts.taken, facts.camera) == (datetime(2021, 1, 1, 0, 30), "Apple iPhone 12")
    assert (facts.latitude, facts.longitude) == pytest.approx((latitude, longitude))
    assert facts.words == "東京\nMüller\nsea"


@pytest.mark.parametrize("maker", ["Olympus", "Panasonic", "Fujifilm", "Canon"])
def test_raw_files_that_are_no_plain_tiff(maker):
    main, time = {Base.Make: maker}, {Base.DateTimeOriginal: "2019:06:06 07:29:51"}
    gps = gps_of(*PLACES["Sydney"][:4])
    exif = exif_of(main, time, gps)
    exif.endian = "<"
    jpeg = encoded(PICTURE, "JPEG", exif=exif)
    boxes = {b"CMT1": main, b"CMT2": time, b"CMT4": gps}
    data = {
        "Olympus": b"IIRO" + exif.tobytes()[10:],
        "Panasonic": b"IIU\0" + exif.tobytes()[10:],
        "Fujifilm": b"FUJIFILMCCD-RAW".ljust(84) + struct.pack(">II", 92, len(jpeg)) + jpeg,
        "Canon": b"\0\0\0\x18ftypcrx " + b"".join(
            kind + exif_of(tags).tobytes()[6:] for kind, tags in boxes.items()),
    }[maker]  # fmt: skip
    facts = read_facts(data, "a.cr3")
    assert (facts.camera, facts.taken.year, facts.bit_depth) == (maker, 2019, 16)
    assert facts.latitude == pytest.approx(-33.87)


@pytest.mark.parametrize(
    "text",
    ["0000:00:00 00:00:00", "    :  :     :  :  ", "1970:01:01 01:00:00", "1601:01:01 00:00:00",
     "2300:01:01 10:00:00", "2019:02:30 10:00:00", "1980:01:01 00:00:00", "soon", b"\xff\xfe", 7],
)  # fmt: skip
def test_a_senseless_time_gives_way_to_the_next_source(text):
    exif = exif_of({Base.DateTime: "2020:01:01 10:00:00"}, {Base.DateTimeOriginal: text})
    assert facts_of("PNG", exif).taken is None
    assert facts_of("PNG", exif, xmp_of('e:DateTimeOriginal="1955-07"')).taken.month == 7


@pytest.mark.parametrize(
    "written",
    [((0, 0, 0), "N", (0, 0, 0), "E"), ((91, 0, 0), "N", (5, 0, 0), "E"),
     ((5, 0, 0), "N", (200, 0, 0), "E"), ((5, 0, 0), "", (5, 0, 0), ""),
     ((IFDRational(0, 0),) * 3, "N", (5, 0, 0), "E")],
)  # fmt: skip
def test_a_senseless_position_is_absent(written):
    assert facts_of(exif=exif_of(gps=gps_of(*written))).latitude is None


def test_placeholders_are_no_words_and_no_camera():
    main = {Base.Make: "\0\0", Base.Model: " ", Base.ImageDescription: "OLYMPUS DIGITAL CAMERA  "}
    assert replace(facts_of(exif=exif_of(main)), metadata_hash=b"") == Facts()


def test_words_as_windows_and_older_programs_write_them():
    fields = [(25, b"Caf\xe9"), (120, "Grüße".encode()), (55, b"19990704"), (60, b"181500+0200")]
    iptc = b"".join(struct.pack(">BBBH", 0x1C, 2, n, len(text)) + text for n, text in fields)
    block = b"Photoshop 3.0\x008BIM\4\4\0\0" + struct.pack(">I", len(iptc)) + iptc
    exif = exif_of({Base.XPKeywords: "Café;海\0".encode("utf-16-le")})
    extra = b"\xff\xed" + struct.pack(">H", len(block) + 2) + block
    facts = read_facts(encoded(PICTURE, "JPEG", exif=exif, extra=extra))
    assert (facts.caption, facts.keywords) == ("Grüße", ("Café", "海"))
    assert facts.taken == datetime(1999, 7, 4, 18, 15)


@pytest.mark.parametrize("format", ["PDF", "TIFF", "GIF", "PNG", "WEBP", "AVIF"])
def test_pages_and_frames(format):
    more = [scene(1, (64, 48)), scene(2, (64, 48))]
    assert read_facts(encoded(PICTURE, format, save_all=True, append_images=more)).frames == 3
    assert read_facts(encoded(PICTURE, format)).frames == 1


def test_the_words_of_documents_and_drawings():
    pdf = encoded(PICTURE, "PDF", title="Miete", subject="März", keywords="flat, rent")
    assert read_facts(pdf).words == "Miete\nMärz\nflat\nrent"
    assert read_facts(b"<svg><title>Fish &amp; chips</title></svg>").title == "Fish & chips"


def test_a_thumbnail_is_no_page(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif", bigtiff=True, byteorder=">") as tiff:
        tiff.write(np.zeros((40, 40), np.float16))
        tiff.write(np.zeros((10, 10), np.uint8), subfiletype=1)
    facts = read_facts(tmp_path / "a.tif")
    assert (facts.frames, facts.bit_depth) == (1, 16)


@pytest.mark.parametrize("suffix", [".png", ".tif", ".ppm"])
def test_bit_depth(suffix):
    deep = cv2.imencode(suffix, np.zeros((8, 8, 3), np.uint16))[1].tobytes()
    assert read_facts(deep).bit_depth == 16


def test_a_film_or_gain_map_counts_only_where_it_is_there():
    claim = xmp_of('xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/" hdrgm:Version="1.0"')
    stripped = encoded(PICTURE, "JPEG", xmp=claim)
    both = encoded(PICTURE, "MPO", xmp=claim, save_all=True, append_images=[PICTURE.convert("L")])
    plain = read_facts(stripped)
    assert not plain.has_film and not plain.has_gain_map
    assert read_facts(stripped + FILM) == replace(plain, has_film=True)
    assert read_facts(both) == replace(plain, has_gain_map=True)


def test_the_metadata_hash_follows_the_metadata_and_not_the_format():
    def hashes(artist):
        exif = exif_of({Base.Artist: artist}).tobytes() if artist else b""
        formats = ("JPEG", "PNG", "WEBP", "TIFF")
        return {read_facts(encoded(PICTURE, x, exif=exif)).metadata_hash for x in formats}

    assert hashes("") == {b""}
    assert len(hashes("A")) == 1
    assert len(hashes("A") | hashes("B") | hashes("")) == 3


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF"])
def test_a_file_cut_short_is_damaged(format):
    whole = encoded(PICTURE, format)
    assert read_facts(whole[: len(whole) * 9 // 10]).is_damaged
    assert not read_facts(whole + bytes(100)).is_damaged


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_broken_metadata_is_no_error(format, recwarn):
    time = {Base.DateTimeOriginal: "2008:12:31 23:59:58"}
    exif = exif_of({Base.Make: "Canon"}, time, gps_of(*PLACES["Quito"][:4]))
    whole = encoded(PICTURE.resize((2, 2)), format, exif=exif.tobytes())
    random, cameras = np.random.default_rng(0), []
    for _ in range(200):
        data = np.frombuffer(whole, np.uint8).copy()
        data[random.integers(len(data), size=6)] = random.integers(256, size=6)
        facts = read_facts(data.tobytes())
        assert facts.latitude is None or abs(facts.latitude) <= 90
        assert 1 <= facts.bit_depth <= 64
        cameras.append(facts.camera)
    assert {"Canon", None} <= set(cameras)


@pytest.mark.data
def test_files_from_real_cameras():
    raw = read_facts(DATA / "phones" / "canon_eos_6d.dng")
    assert (raw.camera, raw.taken.date()) == ("Canon EOS 6D", datetime(2019, 6, 6).date())
    for name in ("samsung-one-ui-6.heic", "image-isom-avc1.jpg"):
        facts = read_facts(DATA / "phones" / name)
        assert (facts.has_film, facts.is_damaged, facts.frames) == (True, False, 1)
