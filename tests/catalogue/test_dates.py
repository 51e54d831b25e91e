from datetime import datetime

import pytest

from lookalike.catalogue.dates import date_in_name


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("IMG-20210304-WA0001.jpg", "2021-03-04"),
        ("IMG_20081231_235959.jpg", "2008-12-31 23:59:59"),
        ("IMG20210304101530.jpg", "2021-03-04 10:15:30"),
        ("PXL_20210304_101530123.MP.jpg", "2021-03-04 10:15:30"),
        ("Screenshot_2021-03-04-10-15-30-123_com.app.jpg", "2021-03-04 10:15:30"),
        ("Screenshot 2021-03-04 at 12.05.00\u202fAM.png", "2021-03-04 00:05:00"),
        ("Bildschirmfoto 2021-03-04 um 22.15.30.png", "2021-03-04 22:15:30"),
        ("signal-2021-03-04-101530.jpg", "2021-03-04 10:15:30"),
        ("1974.08.17 wedding 012.tif", "1974-08-17"),
        ("scan_20210304_998877.png", "2021-03-04"),
        ("20211345 copy of 2020-02-29.jpg", "2020-02-29"),
    ],
)
def test_a_date_is_read(name, expected):
    assert date_in_name(name) == datetime.fromisoformat(expected)


@pytest.mark.parametrize(
    "name",
    [
        "DSC_2008.jpg",
        "1920x1080.png",
        "3320210304_57d1a2.jpg",
        "2021030412_57d1a2.jpg",
        "9f3ab20210304c77e.jpg",
        "2021-02-30.jpg",
        "03-04-2021.jpg",
        "20991231.jpg",
    ],
)
def test_other_numbers_are_no_dates(name):
    assert date_in_name(name) is None
