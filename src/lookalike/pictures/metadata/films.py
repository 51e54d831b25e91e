"""Find when, where and with what a film was taken, and file that as a picture's metadata."""

import io
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import IO
from zoneinfo import ZoneInfo

from PIL.ExifTags import Base

from lookalike.pictures.metadata import values
from lookalike.pictures.metadata.contents import Contents
from lookalike.pictures.structure import chunks

_HEAD_BYTES = 256 * 1024  # Matroska and AVI keep their metadata before the frames.
_MP4_EPOCH, _MATROSKA_EPOCH = datetime(1904, 1, 1, tzinfo=UTC), datetime(2001, 1, 1, tzinfo=UTC)
_ISO_6709 = re.compile(r"([-+][\d.]+)([-+][\d.]+)")
_FIXED_POINT = 65536
# Matroska's elements, by their ids. Texts of up to 126 bytes have their length in one byte.
_CLUSTER = b"\x1f\x43\xb6\x75"
_DATE_UTC = re.compile(rb"\x44\x61\x88(.{8})", re.DOTALL)
_TITLE = re.compile(rb"\x7b\xa9(?P<name>)(?P<length>[\x81-\xfe])")
_SIMPLE_TAG = re.compile(
    rb"\x45\xa3.(?P<name>[\w.]+?)(?:\x44\x7a.{4})?\x44\x87(?P<length>[\x81-\xfe])", re.DOTALL
)
# The last part of Apple's and Android's keys, and the older QuickTime atoms.
_FIELD_OF_KEY = {
    key: field
    for field, keys in {
        "date": (b"creationdate", b"\xa9day"),
        "position": (b"iso6709", b"location", b"\xa9xyz"),
        "make": (b"make", b"manufacturer", b"\xa9mak"),
        "model": (b"model", b"\xa9mod"),
        "Title": (b"title", b"\xa9nam"),
        "Description": (b"description", b"desc", b"\xa9des"),
        "Keywords": (b"keywords", b"keyw"),
    }.items()
    for key in keys
}


def read_film(stream: IO[bytes], contents: Contents) -> None:
    """Fill in `contents` from an MP4, MOV, Matroska, WebM or AVI file."""
    from lookalike.pictures.films import film_length

    head, fields = stream.read(_HEAD_BYTES), dict[str, str]()
    with suppress(ValueError, OverflowError):
        if head.startswith(b"RIFF"):
            _read_avi(head, fields)
        elif head.startswith(b"\x1a\x45\xdf\xa3"):
            _read_matroska(head, fields)
        else:
            _read_boxes(stream, fields)
    tags = {"make": Base.Make, "model": Base.Model}
    contents.exif |= {tag: fields[name] for name, tag in tags.items() if name in fields}
    contents.text |= {name: fields[name] for name in fields if name.istitle()}
    if position := _ISO_6709.match(fields.get("position", "")):
        latitude, longitude = (part.lstrip("+") for part in position.groups())
        contents.xmp |= {"exif:GPSLatitude": [latitude], "exif:GPSLongitude": [longitude]}
    # A bare year is that of a release, not of the recording.
    times = [fields[name] for name in ("date", "created") if ":" in fields.get(name, "")]
    contents.xmp["exif:DateTimeOriginal"] = [_local(time, contents) for time in times[:1]]
    frames, contents.duration = film_length(stream)
    contents.frames = max(2, frames)  # A film that states no length is still more than a picture.


def _local(time: str, contents: Contents) -> str:
    """A time in UTC as the clocks showed it where the film was taken, or else where it is read."""
    if not time.endswith(("Z", "+00:00")):
        return time
    with suppress(ValueError, LookupError, OverflowError, OSError):
        zone = None
        if position := values.position(contents):
            import tzfpy

            zone = ZoneInfo(tzfpy.get_tz(position[1], position[0]))
        moment = datetime.fromisoformat(time)
        if values.is_plausible(moment.replace(tzinfo=None)):
            return moment.astimezone(zone).isoformat()
    return ""


def _read_avi(head: bytes, fields: dict[str, str]) -> None:
    if found := re.search(rb"(?:IDIT|ICRD).{4}([ -~]+)", head, re.DOTALL):
        fields["date"] = found[1].decode()


def _read_matroska(head: bytes, fields: dict[str, str]) -> None:
    head = head.partition(_CLUSTER)[0]
    if (found := _DATE_UTC.search(head)) and (nanoseconds := int.from_bytes(found[1], signed=True)):
        fields["created"] = (_MATROSKA_EPOCH + timedelta(seconds=nanoseconds / 1e9)).isoformat()
    for tag in (*_TITLE.finditer(head), *_SIMPLE_TAG.finditer(head)):
        key = tag["name"].rpartition(b".")[2].lower() or b"title"
        _note(fields, key, head[tag.end() : tag.end() + (tag["length"][0] & 0x7F)])


def _read_boxes(stream: IO[bytes], fields: dict[str, str]) -> None:
    """Go through the file, or through the box of the movie, of its user data or of its metadata."""
    keys: list[bytes] = []
    for box in chunks.boxes(stream):
        if box.kind in (b"moov", b"udta"):
            _read_boxes(io.BytesIO(box.read(stream)), fields)
        elif box.kind == b"meta":  # MP4 puts a version before its boxes; QuickTime does not.
            _read_boxes(io.BytesIO(box.read(stream).removeprefix(bytes(4))), fields)
        elif box.kind == b"mvhd":
            header = box.read(stream, 12)
            seconds = int.from_bytes(header[4:12] if header[:1] == b"\1" else header[4:8])
            fields["created"] = (_MP4_EPOCH + timedelta(seconds=seconds)).isoformat()
        elif box.kind == b"keys":
            keys = [name.rpartition(b".")[2].lower() for _, name in _children(box.read(stream)[8:])]
        elif box.kind == b"ilst":
            numbered = {number.to_bytes(4): key for number, key in enumerate(keys, 1)}
            for kind, item in _children(box.read(stream)):
                _note(fields, numbered.get(kind, kind), dict(_children(item)).get(b"data", b"")[8:])
        elif box.kind == b"loci":  # After a version, a language, a name and a role.
            point = box.read(stream)[6:].partition(b"\0")[2][1:]
            east, north = (int.from_bytes(point[n : n + 4], signed=True) for n in (0, 4))
            fields["position"] = f"{north / _FIXED_POINT:+f}{east / _FIXED_POINT:+f}"
        elif box.kind in _FIELD_OF_KEY:
            _note(fields, box.kind, box.read(stream)[4:])  # After a length and a language.


def _children(data: bytes) -> list[tuple[bytes, bytes]]:
    stream = io.BytesIO(data)
    return [(box.kind, box.read(stream)) for box in chunks.boxes(stream)]


def _note(fields: dict[str, str], key: bytes, value: bytes) -> None:
    if key in _FIELD_OF_KEY:
        fields[_FIELD_OF_KEY[key]] = value.decode(errors="replace")
