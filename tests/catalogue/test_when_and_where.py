import os
import time
from datetime import UTC, date, datetime

import pytest
from PIL import ExifTags, Image
from PIL.ExifTags import GPS, Base
from scenes import names, scene
from writings import mp4_box, with_user_data, write_film

from lookalike import Collection, Filter, InputError

FLORENCE, KYOTO = (43.7731, 11.2560), (35.0116, 135.7681)
KEHL, STRASBOURG = (48.5735, 7.8080), (48.5735, 7.7920)  # On the two banks of the Rhine.


def write_photo(path, seed, taken=None, position=None, camera=None):
    exif = Image.Exif()
    if camera:
        exif[Base.Make], exif[Base.Model] = camera
    if taken:
        exif.get_ifd(ExifTags.IFD.Exif)[Base.DateTimeOriginal] = taken
    if position:
        gps = exif.get_ifd(ExifTags.IFD.GPSInfo)
        gps[GPS.GPSLatitudeRef], gps[GPS.GPSLatitude] = "N", (position[0], 0, 0)
        gps[GPS.GPSLongitudeRef], gps[GPS.GPSLongitude] = "E", (position[1], 0, 0)
    scene(seed).save(path, exif=exif)


def write_clip(path, seed, utc, position):
    """As Android writes it: the time in UTC, and no time zone."""
    data = bytearray(write_film(path, [(scene(seed), 1)]).read_bytes())
    seconds = int((utc - datetime(1904, 1, 1, tzinfo=UTC)).total_seconds())
    start = data.index(b"mvhd") + 8
    data[start : start + 4] = seconds.to_bytes(4)
    fields = {
        b"\xa9xyz": "{:+f}{:+f}/".format(*position),
        b"\xa9mak": "Google",
        b"\xa9mod": "Pixel 7",
    }
    boxes = [mp4_box(kind, bytes(4) + text.encode()) for kind, text in fields.items()]
    path.write_bytes(with_user_data(bytes(data), b"".join(boxes)))


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive").resolve()
    canon = ("Canon", "Canon EOS 6D")
    write_photo(folder / "florence.jpg", 0, "2008:10:22 16:28:39", FLORENCE, canon)
    write_photo(folder / "eve.jpg", 1, "2008:12:31 23:59:59", KEHL, ("Canon", "Canon EOS 60D"))
    write_photo(folder / "new-year.jpg", 2, "2009:01:01 00:00:00", STRASBOURG)
    write_photo(folder / "scan-20200101.jpg", 3, "1961:05:01 12:00:00")
    write_photo(folder / "IMG-20210304-WA0001.jpg", 4)
    write_photo(folder / "plain.jpg", 5)
    os.utime(folder / "plain.jpg", (0, time.mktime((2015, 6, 1, 0, 0, 1, 0, 0, -1))))
    # In Kyoto it is already 2012.
    write_clip(folder / "kyoto.mp4", 6, datetime(2011, 12, 31, 15, 30, tzinfo=UTC), KYOTO)
    collection = Collection(folder, profile="classic")
    collection.update()
    return collection


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ({"after": "2008", "before": "2009"}, "eve.jpg florence.jpg"),
        ({"after": "2008-10", "before": "2008-11"}, "florence.jpg"),
        ({"after": "2009", "before": date(2009, 1, 2)}, "new-year.jpg"),
        ({"before": "1970"}, "scan-20200101.jpg"),
        ({"after": "2016"}, "IMG-20210304-WA0001.jpg"),
        ({"after": "2015-06-01", "before": "2015-06-02"}, "plain.jpg"),
        ({"after": "2012-01", "before": "2012-02"}, "kyoto.mp4"),
        ({"after": "2011", "before": "2012"}, ""),
        ({"place": "firenze"}, "florence.jpg"),
        ({"place": "Tuscany"}, "florence.jpg"),
        ({"place": "Germany"}, "eve.jpg"),
        ({"place": "France"}, "new-year.jpg"),
        ({"place": "Kyoto"}, "kyoto.mp4"),
        ({"place": "Japan", "formats": "mp4"}, "kyoto.mp4"),
        ({"place": "Peru"}, ""),
        ({"camera": "canon"}, "eve.jpg florence.jpg"),
        ({"camera": "6d canon"}, "florence.jpg"),
        ({"camera": "EOS60D"}, "eve.jpg"),
        ({"camera": "pixel 7"}, "kyoto.mp4"),
        ({"camera": "canon", "place": "Italy", "after": "2008"}, "florence.jpg"),
        ({"written": "new year"}, "new-year.jpg"),
    ],
)
def test_filters_alone_give_the_newest_first(archive, conditions, expected):
    where = Filter(**conditions)
    assert names(archive.search(where=where)) == names(archive.pictures(where)) == expected.split()
    assert sorted(names(archive.search(scene(99), where=where))) == sorted(expected.split())


def test_hits_say_when_where_and_with_what(archive):
    [photo], [film] = (archive.search(where=Filter(place=name)) for name in ("Italy", "Japan"))
    assert (photo.taken, photo.camera) == (datetime(2008, 10, 22, 16, 28, 39), "Canon EOS 6D")
    assert photo.place == "Florence, Tuscany, Italy"
    assert (film.taken, film.camera) == (datetime(2012, 1, 1, 0, 30), "Google Pixel 7")
    [named] = archive.search(where=Filter(after="2021"))
    assert (named.taken, named.place, named.date) == (None, None, datetime(2021, 3, 4))


def test_every_facet_is_a_filter_for_its_own_files(archive):
    facets = archive.facets()
    assert list(facets.months) == [f"{file.date:%Y-%m}" for file in archive.pictures()]
    assert facets.countries == {"Italy": 1, "Germany": 1, "France": 1, "Japan": 1}
    for name, counts in [("place", facets.places | facets.regions), ("camera", facets.cameras)]:
        assert {x: len(archive.pictures(Filter(**{name: x}))) for x in counts} == counts


@pytest.mark.parametrize("wrong", [{"place": "Xyzzyplugh"}, {"camera": "?"}, {"written": 5}])
def test_a_condition_that_can_never_hold_is_refused(archive, wrong):
    with pytest.raises(InputError):
        archive.search(where=Filter(**wrong))


def test_each_copy_has_its_own_date_and_follows_a_renaming(folder):
    for name in ("20100101.png", "20200101.png"):
        (folder / name).write_bytes((folder / "0.png").read_bytes())
    (folder / "1.png").rename(folder / "20150101.png")
    collection, where = Collection(folder, profile="classic"), Filter(before="2021")
    collection.update()
    assert names(collection.search(where=where, k=2)) == ["20200101.png", "20150101.png"]
    (folder / "20200101.png").rename(folder / "20050101.png")
    collection.update()
    assert names(collection.search(where=where, k=2)) == ["20150101.png", "20100101.png"]
