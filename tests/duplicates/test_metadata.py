"""A file is not spare while it says something that the kept one does not."""

import pytest
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base
from PIL.PngImagePlugin import PngInfo
from scenes import scene

from lookalike.duplicates.cleaning.metadata import check_nothing_is_lost
from lookalike.duplicates.cleaning.refusals import Refusal


def exif(main={}, camera={}, position={}):  # noqa: B006
    tags = Image.Exif()
    tags.update(main)
    for pointer, values in ((IFD.Exif, camera), (IFD.GPSInfo, position)):
        if values:
            tags[pointer] = values
    return {"exif": tags.tobytes()}


def xmp(attributes="", elements=""):
    packet = f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description
        rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
        xmlns:dc="http://purl.org/dc/elements/1.1/" {attributes}>{elements}</rdf:Description>
        </rdf:RDF></x:xmpmeta>"""
    return {"xmp": packet.encode()}


def keywords(*words):
    items = "".join(f"<rdf:li>{word}</rdf:li>" for word in words)
    return xmp(elements=f"<dc:subject><rdf:Bag>{items}</rdf:Bag></dc:subject>")


def text(name, value):
    chunks = PngInfo()
    chunks.add_text(name, value)
    return {"pnginfo": chunks}


def iptc(caption):
    record = b"\x1c\x02\x78" + len(caption).to_bytes(2) + caption
    block = b"Photoshop 3.0\x008BIM\x04\x04\0\0" + len(record).to_bytes(4) + record + b"\0"
    return {"extra": b"\xff\xed" + (len(block) + 2).to_bytes(2) + block}


def save(path, options):
    if path.suffix == ".heic":
        import pillow_heif

        pillow_heif.from_pillow(scene(0, (64, 48))).save(path, **options)
    else:
        scene(0, (64, 48)).save(path, **options)
    return path


TAKEN = {Base.DateTimeOriginal: "2008:10:22 16:28:39"}
LATITUDE = {GPS.GPSLatitudeRef: "N", GPS.GPSLatitude: (43.0, 28.0, 2.5)}


@pytest.mark.parametrize(
    ("name", "own", "kepts", "lost"),
    [
        ("a.jpg", exif(camera=TAKEN), {}, "DateTimeOriginal"),
        ("a.heic", exif(camera=TAKEN), {}, "DateTimeOriginal"),
        ("a.webp", exif(position=LATITUDE), exif(camera=TAKEN), "GPSLatitude"),
        ("a.tif", {"description": "Grandmother"}, {}, "ImageDescription"),
        ("a.jpg", exif({Base.Artist: "Ann"}), exif({Base.Artist: "Bob"}), "Artist"),
        ("a.jpg", exif({Base.DateTime: "2008:10:22 16:28:39"}), {}, "DateTime"),
        ("a.jpg", xmp('xmp:Rating="5"'), xmp('xmp:Rating="1"'), "Rating"),
        ("a.avif", keywords("Ann", "Bob"), keywords("Ann"), "subject"),
        ("a.png", text("parameters", "a red fox"), {}, "parameters"),
        ("a.jpg", {"comment": "Rome"}, {}, "Comment"),
        ("a.jpg", iptc(b"Rome"), {}, "IPTC 2:120"),
        ("a.jpg", {"xmp": b"<broken"}, {}, "cannot be compared"),
        ("a.gif", {"save_all": True, "append_images": [scene(1, (64, 48))]}, {}, "frames"),
        ("a.pdf", {}, {}, "cannot be compared"),
    ],
)
def test_what_only_the_spare_file_says_keeps_it(name, own, kepts, lost, tmp_path):
    spare, kept = save(tmp_path / name, own), save(tmp_path / "kept.jpg", kepts)
    with pytest.raises(Refusal, match=lost):
        check_nothing_is_lost(spare, kept, same_bytes=False)


@pytest.mark.parametrize(
    ("name", "own", "kepts"),
    [
        *(
            (f"a.{suffix}", {}, {})
            for suffix in ["jpg", "png", "webp", "avif", "tif", "bmp", "gif", "heic"]
        ),
        ("a.jpg", exif({Base.Software: "GIMP", Base.Orientation: 1}) | {"dpi": (72, 72)}, {}),
        ("a.png", exif(camera=TAKEN), exif({Base.Make: "Nikon"}, TAKEN, LATITUDE)),
        ("a.heic", exif(position=LATITUDE), exif(position=LATITUDE)),
        ("a.jpg", exif({Base.DateTime: "2020:01:01 00:00:00"}, TAKEN), exif(camera=TAKEN)),
        ("a.jpg", keywords("Bob"), keywords("Ann", "Bob")),
        ("a.webp", xmp('xmp:Rating="5"'), xmp(elements="<xmp:Rating>5</xmp:Rating>")),
        ("a.jpg", iptc(b"Rome"), iptc(b"Rome")),
    ],
)
def test_what_the_kept_file_says_too_or_concerns_the_encoding_does_not(name, own, kepts, tmp_path):
    spare, kept = save(tmp_path / name, own), save(tmp_path / "kept.jpg", kepts)
    assert check_nothing_is_lost(spare, kept, same_bytes=False) is None
