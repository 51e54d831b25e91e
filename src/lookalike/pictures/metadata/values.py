"""Interpret EXIF, XMP and IPTC values. Of several sources, the first that makes sense wins."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from email.utils import parsedate_to_datetime

from PIL.ExifTags import GPS, Base

from lookalike.pictures.metadata import iptc
from lookalike.pictures.metadata.contents import Contents

_MOST_CHARACTERS = 2000
_MOST_KEYWORDS = 200
_FIRST_PHOTOGRAPH = datetime(1826, 1, 1)
_DAYS_OF_TIME_ZERO = {date(1899, 12, 30), date(1904, 1, 1), date(1969, 12, 31), date(1970, 1, 1)}
_UNSET_CLOCKS = {datetime(1980, 1, 1), datetime(2000, 1, 1), datetime(2002, 12, 8, 12)}
_TIME = re.compile(
    r"(\d{4})(?:[-:/.](\d\d?)(?:[-:/.](\d\d?)"
    r"(?:[T ]+(\d\d?)[:.](\d\d?)(?:[:.](\d\d?)(?:[.,](\d+))?)?)?)?)?\s*(?:Z|[-+]\d\d:?\d\d)?"
)
_XMP_ANGLE = re.compile(r"(-?[\d.]+)(?:,([\d.]+))?(?:,([\d.]+))?\s*([NSEW]?)")
_COMPANY_WORDS = re.compile(
    r"\b(corporation|corp|company|co|ltd|inc|imaging|optical|computer|electronics|eastman|ag)\b"
    r"[.,]*",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"[\W0_]*|unknown|none|null|default|untitled|screenshot|.*\bdigital (still )?camera|sony dsc"
    r"|(lead technologies|created with|created by|processed with|file written by|dcim[\\/]).*",
    re.IGNORECASE,
)
"""What cameras and programs write where nobody has typed anything."""


def time_taken(contents: Contents) -> datetime | None:
    """The time of capture as the local clock showed it. A time of editing is never used."""
    iptc_time = _text(contents.iptc.get(iptc.DATE)) + _text(contents.iptc.get(iptc.TIME))[:6]
    texts = [
        _exif_time(contents, Base.DateTimeOriginal, Base.SubsecTimeOriginal),
        _text(contents.xmp.get("exif:DateTimeOriginal")),
        _text(contents.xmp.get("photoshop:DateCreated")),
        "-".join(filter(None, (iptc_time[:4], iptc_time[4:6], iptc_time[6:8])))
        + re.sub(r"(..)(..)(..)", r" \1:\2:\3", iptc_time[8:]),
        _exif_time(contents, Base.DateTimeDigitized, Base.SubsecTimeDigitized),
        _text(contents.xmp.get("xmp:CreateDate")),
        _text(contents.text.get("Creation Time")),
    ]
    times = (_parsed_time(text) for text in texts if text)
    return next((time for time in times if time and is_plausible(time)), None)


def is_plausible(time: datetime) -> bool:
    """Whether a picture can have been taken at this local time, by a clock that was set."""
    tomorrow = datetime.now() + timedelta(days=1, hours=2)  # Time zones are up to 26 hours apart.
    is_unset = time.date() in _DAYS_OF_TIME_ZERO or time in _UNSET_CLOCKS
    return _FIRST_PHOTOGRAPH <= time <= tomorrow and not is_unset


def camera(contents: Contents) -> str | None:
    """Maker and model, without the maker's legal form, and without naming the maker twice."""
    make = _first([contents.exif.get(Base.Make), contents.xmp.get("tiff:Make")])
    model = _first([contents.exif.get(Base.Model), contents.xmp.get("tiff:Model")])
    brand = _COMPANY_WORDS.sub("", make).split()
    is_named = bool(brand) and brand[0].casefold() in model.casefold()
    return (model if is_named else " ".join([*brand, *model.split()])) or None


def has_exposure(contents: Contents) -> bool:
    """Whether the file holds settings that only a camera writes."""
    tags = (Base.ExposureTime, Base.FNumber, Base.ISOSpeedRatings, Base.FocalLength)
    return any(tag in contents.exif or f"exif:{tag.name}" in contents.xmp for tag in tags)


def position(contents: Contents) -> tuple[float, float] | None:
    """Latitude and longitude. A receiver without a fix writes zeros, which count as absent."""
    for read in (_exif_position, _xmp_position):
        with suppress(LookupError, TypeError, ValueError, ZeroDivisionError):
            latitude, longitude = read(contents)
            if abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude or longitude):
                return latitude, longitude
    return None


def title(contents: Contents) -> str:
    """The title or headline, or ""."""
    return _first(
        [
            contents.xmp.get("dc:title"),
            contents.iptc.get(iptc.TITLE),
            _windows_text(contents, Base.XPTitle),
            contents.text.get("Title"),
            contents.xmp.get("photoshop:Headline"),
            contents.iptc.get(iptc.HEADLINE),
        ]
    )


def caption(contents: Contents) -> str:
    """The description, or ""."""
    text = _first(
        [
            contents.xmp.get("dc:description"),
            contents.iptc.get(iptc.CAPTION),
            contents.exif.get(Base.ImageDescription),
            _windows_text(contents, Base.XPComment),
            _windows_text(contents, Base.XPSubject),
            contents.text.get("Description"),
        ]
    )
    is_for_programs = text.startswith(("{", "<", "ImageJ="))  # Scientific TIFFs keep data there.
    return "" if is_for_programs else text


def keywords(contents: Contents) -> tuple[str, ...]:
    """The keywords of all sources, each once."""
    listed = f"{_windows_text(contents, Base.XPKeywords)};{contents.text.get('Keywords', '')}"
    words = [
        *contents.xmp.get("dc:subject", ()),
        *contents.iptc.get(iptc.KEYWORDS, ()),
        *re.split("[;,]", listed),
    ]
    return tuple(dict.fromkeys(filter(None, map(_text, words))))[:_MOST_KEYWORDS]


def _text(value: object) -> str:
    """One clean line from a tag's value, or from the first of its values."""
    if isinstance(value, list | tuple):
        value = value[0] if value else ""
    if isinstance(value, bytes):
        value = value.decode("latin-1")
    if not isinstance(value, str):
        return ""
    with suppress(UnicodeError):  # These fields name no encoding, and Pillow assumes Latin-1.
        value = value.encode("latin-1").decode("utf-8")
    words = re.split(r"[\s\x01-\x1f\x7f-\x9f]+", value[:_MOST_CHARACTERS].partition("\0")[0])
    return " ".join(filter(None, words))


def _first(candidates: Iterable[object]) -> str:
    return next((text for text in map(_text, candidates) if not _PLACEHOLDER.fullmatch(text)), "")


def _windows_text(contents: Contents, tag: int) -> str:
    value = contents.exif.get(tag)
    return _text(value.decode("utf-16-le", "ignore")) if isinstance(value, bytes) else ""


def _exif_time(contents: Contents, tag: int, fraction_tag: int) -> str:
    text, fraction = _text(contents.exif.get(tag)), _text(contents.exif.get(fraction_tag))
    return f"{text}.{fraction}" if fraction.isdecimal() and text.count(":") == 4 else text


def _parsed_time(text: str) -> datetime | None:
    try:
        if not (match := _TIME.fullmatch(text)):
            return parsedate_to_datetime(text).replace(tzinfo=None)  # As PNG recommends.
        year, month, day = (int(part or 1) for part in match.group(1, 2, 3))
        hour, minute, second = (int(part or 0) for part in match.group(4, 5, 6))
        microsecond = int((match[7] or "").ljust(6, "0")[:6])
        # Some phones write the hour after midnight as 24.
        return datetime(year, month, day, 0 if hour == 24 else hour, minute, second, microsecond)
    except ValueError, OverflowError:
        return None


def _exif_position(contents: Contents) -> tuple[float, float]:
    gps = contents.gps
    return (
        _degrees(gps[GPS.GPSLatitude], _text(gps.get(GPS.GPSLatitudeRef))),
        _degrees(gps[GPS.GPSLongitude], _text(gps.get(GPS.GPSLongitudeRef))),
    )


def _xmp_position(contents: Contents) -> tuple[float, float]:
    def angle(name: str) -> float:
        if not (match := _XMP_ANGLE.fullmatch(_text(contents.xmp[name]))):
            raise ValueError(name)
        parts = tuple(float(part or 0) for part in match.group(1, 2, 3))
        return _degrees(parts, match[4] or _text(contents.xmp.get(f"{name}Ref")) or "N")

    return angle("exif:GPSLatitude"), angle("exif:GPSLongitude")


def _degrees(parts: tuple[float, ...] | float, hemisphere: str) -> float:
    """From degrees, minutes and seconds. Without its hemisphere, an angle says too little."""
    degrees, *rest = map(float, parts if isinstance(parts, tuple) else [parts])
    sign = {"N": 1, "E": 1, "S": -1, "W": -1}[hemisphere[:1].upper()]
    # Some cameras write decimal minutes, and 0/0 for the seconds, which is not a number.
    fraction = sum(part / 60**place for place, part in enumerate(rest, 1) if part > 0)
    return (-1 if degrees < 0 else sign) * (abs(degrees) + fraction)
