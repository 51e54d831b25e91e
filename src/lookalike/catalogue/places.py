"""Name the place at a position, and find the positions that lie in a named place. All offline."""

import zlib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import metadata

import numpy as np

from lookalike.arrays import Array, Floats, Mask, Rows
from lookalike.catalogue import gazetteer
from lookalike.catalogue.gazetteer import EARTH_RADIUS_KM, directions, name_key
from lookalike.encoders.cache import cached_file
from lookalike.errors import InputError
from lookalike.store.spelling import fold

NOWHERE = -1
"""The number of a position that is missing, impossible or on the open sea."""

_LAYOUT = 1  # Raise it when `compile_gazetteer` changes.
_NEAR_KM = 50  # Farther than this from any town, only the country is named.
_CELL_DIAGONAL = np.radians(np.sqrt(2))  # Of a cell of one degree by one.
_CODES = 2**24  # For each version: more than there are places.
_BATCH = 4096  # Positions compared with towns at once; it bounds the memory.


@dataclass(frozen=True)
class Place:
    """Where a picture was taken. As text it reads "Florence, Tuscany, Italy".

    Attributes:
        town: The nearest town, or the city of which that is a district. None far from any town.
        region: The town's state or province, if it has one.
        country: The country's English name.
    """

    town: str | None
    region: str | None
    country: str

    def __str__(self) -> str:
        return ", ".join(dict.fromkeys(filter(None, (self.town, self.region, self.country))))


@cache
def places_version() -> str:
    """Changes whenever the numbers that `locate` gives may change."""
    versions = " ".join(map(metadata.version, gazetteer.PACKAGES))
    return f"{_LAYOUT}-{zlib.crc32(versions.encode()):08x}"


def current_codes() -> range:
    """The codes of today's places. A stored code outside it is of another version of the data."""
    first = zlib.crc32(places_version().encode()) * _CODES
    return range(first, first + _CODES)


def codes_of(numbers: Rows) -> Array:
    """The codes under which the store keeps numbers that `locate` gave."""
    return numbers.astype(np.int64) - NOWHERE + current_codes().start


def numbers_of(codes: Array) -> Rows:
    """The inverse of `codes_of`."""
    return np.asarray(codes - current_codes().start + NOWHERE)


def locate(latitudes: Floats, longitudes: Floats) -> Rows:
    """Number the places at many positions.

    A position belongs to the nearest town in its own time zone. Zones follow national borders, so
    a nearer town across a border does not claim it.

    Args:
        latitudes: Degrees north; NaN where there is no position.
        longitudes: Degrees east.

    Returns:
        For each position a number for `place_numbered` and `places_called`, or `NOWHERE`.
    """
    latitudes, longitudes = np.asarray(latitudes, float), np.asarray(longitudes, float)
    numbers = np.full(len(latitudes), NOWHERE, np.int32)
    known = np.flatnonzero((np.abs(latitudes) <= 90) & (np.abs(longitudes) <= 180))
    if not len(known):
        return numbers
    latitudes, longitudes = latitudes[known], longitudes[known]
    zones, points = _zones_at(latitudes, longitudes), directions(latitudes, longitudes)
    cells = np.ravel_multi_index(
        (zones + 1, (latitudes + 90).astype(int), (longitudes + 180).astype(int)),
        (zones.max() + 2, 181, 361),
    )
    order = cells.argsort()
    for cell in np.split(order, np.flatnonzero(np.diff(cells[order])) + 1):
        if (zone := zones[cell[0]]) != NOWHERE:
            for batch in np.split(cell, range(_BATCH, len(cell), _BATCH)):
                numbers[known[batch]] = _nearest(points[batch], zone)
    return numbers


def place_numbered(number: int) -> Place | None:
    """The place that `locate` gave this number; None for `NOWHERE`."""
    if number == NOWHERE:
        return None
    _, city, _, region, country = map(_name_of, _array("areas")[number])
    return Place(city or None, region or None, country)


@lru_cache(maxsize=_BATCH)
def place_of_code(code: int | None) -> Place | None:
    """The place that the store keeps under a code; None if there is none or it is out of date."""
    if code is None or code not in current_codes():
        return None
    return place_numbered(int(numbers_of(np.array(code))))


def place_at(latitude: float, longitude: float) -> Place | None:
    """The place at one position in degrees; None on the open sea.

    Example:
        >>> print(place_at(43.7731, 11.2560))
        Florence, Tuscany, Italy
    """
    return place_numbered(int(locate(np.array([latitude]), np.array([longitude]))[0]))


def places_called(name: str) -> Mask:
    """Find the places that lie in a town, county, region or country.

    Args:
        name: In any case, with or without accents. A city of 15,000 people or more is also known by
            its names in other languages. Commas narrow it, as in "Paris, Texas".

    Returns:
        A mask to be indexed with the numbers that `locate` gives, `NOWHERE` included.

    Raises:
        InputError: No place has that name.
    """
    inside = _lying_in(name)
    if not inside.any() and (parts := list(filter(fold, name.split(",")))):
        inside = np.logical_and.reduce([_lying_in(part) for part in parts])
    if not inside.any():
        raise InputError(f"no town, region or country is called {name!r}; try its English name")
    return np.append(inside, False)


def _lying_in(name: str) -> Mask:
    called = np.zeros(len(_array("name_ends")), bool)
    called[_array("key_areas")[_array("keys") == np.uint64(name_key(name))]] = True
    inside: Mask = np.logical_or.reduce(called[_array("areas").T])
    return inside


def _zones_at(latitudes: Floats, longitudes: Floats) -> Rows:
    import tzfpy

    number_of = {name: number for number, name in enumerate(_array("zone_names").tolist())}
    names = map(tzfpy.get_tz, longitudes.tolist(), latitudes.tolist(), strict=True)
    return np.array([number_of.get(name, NOWHERE) for name in names])


def _nearest(points: Floats, zone: int) -> Rows:
    """For points of one cell, the zone's nearest town, or its country if the town is far."""
    first, end = np.searchsorted(_array("zones"), np.array([zone, zone + 1], np.int16))
    towns = _array("directions")[first:end].astype(float)
    from_cell = np.linalg.norm(towns - points[0], axis=1)
    near = np.flatnonzero(from_cell <= from_cell.min() + 2 * _CELL_DIAGONAL)
    # Not by the dot product alone: stored in 32 bits, the towns' vectors are not exactly unit.
    closeness = points @ towns[near].T - (towns[near] ** 2).sum(1) / 2
    best = near[closeness.argmax(1)]
    is_near = np.linalg.norm(points - towns[best], axis=1) * EARTH_RADIUS_KM <= _NEAR_KM
    numbers: Rows = np.where(is_near, first + best, _array("country_rows")[first + best])
    return numbers


def _name_of(area: int) -> str:
    ends = _array("name_ends")
    return bytes(_array("names")[ends[area - 1] : ends[area]]).decode() if area else ""


def _array(name: str) -> Array:
    return _arrays()[name]


@cache
def _arrays() -> dict[str, Array]:
    with np.load(
        cached_file(f"places-{places_version()}", "npz", gazetteer.compile_gazetteer)
    ) as z:
        return dict(z)
