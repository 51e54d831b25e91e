from datetime import datetime

import pytest
from scenes import scene
from writings import mp4_box, with_user_data, write_film

from lookalike.pictures.facts import read_facts


def test_apples_keys_give_the_local_time_the_position_and_the_camera(tmp_path):
    stated = {
        "creationdate": "2020-12-31T23:59:00-0800",
        "location.ISO6709": "-33.8568+151.2153+005.000/",
        "make": "Apple",
        "model": "iPhone 12",
        "title": "Último día",
    }
    keys = b"".join(mp4_box(b"mdta", f"com.apple.quicktime.{key}".encode()) for key in stated)
    items = b"".join(
        mp4_box(number.to_bytes(4), mp4_box(b"data", bytes(8) + text.encode()))
        for number, text in enumerate(stated.values(), 1)
    )
    meta = mp4_box(b"meta", mp4_box(b"keys", bytes(8) + keys) + mp4_box(b"ilst", items))
    film = write_film(tmp_path / "a.mp4", [(scene(0), 2)]).read_bytes()
    facts = read_facts(with_user_data(film, meta))
    assert (facts.taken, facts.camera) == (datetime(2020, 12, 31, 23, 59), "Apple iPhone 12")
    assert (facts.latitude, facts.longitude, facts.title) == (-33.8568, 151.2153, "Último día")
    assert (facts.frames, facts.duration) == (20, 2)


def test_matroskas_time_is_converted_to_that_of_its_position():
    nanoseconds = int((datetime(2019, 7, 4, 22, 30) - datetime(2001, 1, 1)).total_seconds()) * 10**9
    date = b"\x44\x61\x88" + nanoseconds.to_bytes(8)
    tags = b"\x7b\xa9\x87Harbour\x45\xa3\x88LOCATION\x44\x87\x92+43.7731+011.2560/"
    facts = read_facts(b"\x1a\x45\xdf\xa3" + date + tags)
    assert (facts.taken, facts.latitude) == (datetime(2019, 7, 5, 0, 30), 43.7731)
    assert facts.title == "Harbour"


def test_an_old_cameras_avi_has_its_date():
    facts = read_facts(b"RIFF\0\0\0\0AVI IDIT\x1a\0\0\0THU OCT 26 16:46:04 2006\n\0")
    assert facts.taken == datetime(2006, 10, 26, 16, 46, 4)


@pytest.mark.parametrize(("suffix", "codec"), [("mp4", "mp4v"), ("mkv", "XVID"), ("avi", "MJPG")])
def test_a_film_whose_clock_was_never_set_has_no_time(tmp_path, suffix, codec):
    facts = read_facts(write_film(tmp_path / f"a.{suffix}", [(scene(0), 1)], codec))
    assert (facts.taken, facts.camera, facts.metadata_hash, facts.duration) == (None, None, b"", 1)
