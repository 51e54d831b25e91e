"""The date by which a file is filtered and sorted."""

import os
import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

EPOCH = datetime(1970, 1, 1)
"""Dates are kept as the seconds that a local clock counts from here."""

# Year first, since 03-04-2021 could be March or April. No digit or hexadecimal letter may touch the
# front, or serial numbers and checksums would pass for dates.
_DATE = re.compile(
    r"""
    (?<![0-9]) (?<![0-9][a-f]) (?<![0-9][a-f]{2})
    (?P<year>(?:19|20)\d\d) (?P<mark>[-_.]?) (?P<month>\d\d) (?P=mark) (?P<day>\d\d)
    (?:
        (?:[-_T ]|[ ][^\W\d]{1,5}[ ])?  # Or a word, as in "2021-03-04 at 10.15.30".
        (?P<hour>\d\d|\d(?=[.:])) (?P<colon>[-_.:]?) (?P<minute>\d\d) (?P=colon) (?P<second>\d\d)
        (?:\d{3})? (?:\s?(?P<half>[AP])M\b)?
    )?
    (?![0-9]) (?![a-f]{1,2}[0-9])
    """,
    re.VERBOSE | re.IGNORECASE,
)


def date_of(path: str, modified: int, taken: datetime | None) -> datetime:
    """The time of capture, else a date in the file's name, else its time of modification.

    Args:
        path: The file.
        modified: In nanoseconds since 1970.
        taken: The time of capture, if the file says.

    Returns:
        A local time without a zone.
    """
    if known := taken or date_in_name(os.path.basename(path)):
        return known
    try:
        return datetime.fromtimestamp(modified // 10**9)
    except OSError, OverflowError:  # Windows knows no local time before 1970.
        return EPOCH + timedelta(seconds=modified // 10**9)


def seconds_of(moment: date) -> int:
    """Whole seconds from `EPOCH` to a moment, or to the start of a day, on the local clock.

    A moment with a time zone is taken as this machine's clock showed it.
    """
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    if moment.tzinfo:
        with suppress(OSError, OverflowError, ValueError):
            moment = moment.astimezone()
    return (moment.replace(tzinfo=None) - EPOCH) // timedelta(seconds=1)


def date_in_name(name: str) -> datetime | None:
    """Find a date, and perhaps a time of day, in a file's name.

    Args:
        name: The name without its folders.

    Returns:
        The local time, without a zone; midnight if the name gives only a day. None if it gives no
        real day up to next year.

    Example:
        >>> date_in_name("IMG-20210304-WA0001.jpg")
        datetime.datetime(2021, 3, 4, 0, 0)
        >>> date_in_name("Screenshot 2021-03-04 at 1.15.30 PM.png")
        datetime.datetime(2021, 3, 4, 13, 15, 30)
    """
    for found in _DATE.finditer(name):
        with suppress(ValueError):
            day = datetime(int(found["year"]), int(found["month"]), int(found["day"]))
            if day.year <= datetime.now().year + 1:
                return _with_time(day, found)
    return None


def _with_time(day: datetime, found: re.Match[str]) -> datetime:
    if not found["hour"]:
        return day
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"].upper() == "P" else 0)
    try:
        return day.replace(hour=hour, minute=int(found["minute"]), second=int(found["second"]))
    except ValueError:  # The six digits were a counter.
        return day
