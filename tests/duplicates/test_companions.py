from pathlib import Path

import pytest

from lookalike.duplicates.companions import Companions, are_companions
from lookalike.duplicates.libraries import library_of


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("IMG_1.CR2", "img_1.jpg", True),
        ("IMG_1.HEIC", "IMG_1.MOV", True),
        ("IMG_1.HEIC", "IMG_1.AAE", True),
        ("a.nef", "a.nef.xmp", True),
        ("a.b.jpg", "a.b.jpg.supplemental-metadata.json", True),
        ("film.mp4", "film.srt", True),
        ("17.png", "17.txt", True),
        ("Caf\u00e9.jpg", "Cafe\u0301.xmp", True),
        ("PXL_1.RAW-01.MP.COVER.jpg", "PXL_1.RAW-02.ORIGINAL.dng", True),
        ("logo.png", "logo.jpg", False),
        ("IMG_1.jpg", "IMG_10.xmp", False),
        ("2021.05.03.dng", "2021.05.04.jpg", False),
        ("1.jpg", "1.5.txt", False),
        ("a.jpg", "other/a.dng", False),
    ],
)
def test_companions_are_paired_by_name(first, second, expected, tmp_path):
    paths = [tmp_path / first, tmp_path / second]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.touch()
    for one, other in (paths, paths[::-1]):
        assert are_companions(one, other) == expected
        assert Companions().of(one) == [str(other)] * expected


def test_a_folder_is_no_companion(tmp_path):
    (tmp_path / "trip").mkdir()
    assert Companions().of(tmp_path / "trip.jpg") == []


def test_libraries_are_known_by_name_or_by_marker(tmp_path):
    photos = tmp_path / "Photos Library.photoslibrary"
    assert library_of(photos / "originals" / "A" / "1.heic") == photos
    assert library_of(Path("Catalog Previews.LRDATA", "1.jpg")).suffix == ".LRDATA"
    assert library_of(tmp_path / "library" / "1.jpg") is None
    (tmp_path / ".immich").touch()
    assert library_of(tmp_path / "library" / "1.jpg") == tmp_path
