"""What is computed from one content, on its way into the store and out of it."""

import dataclasses
import json
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from lookalike.pictures.facts import FACTS_VERSION, Facts
from lookalike.pictures.picture import DECODER_VERSION

FACTS = f"+facts:{FACTS_VERSION}:{DECODER_VERSION}"
"""The fingerprint that says a content's facts are up to date. No search waits for it."""

FACT_COLUMNS = ("facts", "decoder", "taken", "camera", "latitude", "longitude", "frames")
"""The first holds all facts. The others repeat those that SQL selects by."""

_ABSENT = Facts(decoder=1)  # Schema 1 kept no facts, and knew only the first decoder.
_EPOCH = datetime(1970, 1, 1)
_PARSERS: dict[str, Callable[[Any], object]] = {
    "taken": datetime.fromisoformat,
    "keywords": tuple,
    "metadata_hash": bytes.fromhex,
}


class Header(NamedTuple):
    """What decoding says about a content, apart from its pixels."""

    pixel_hash: bytes
    width: int
    height: int
    format: str
    transparent: bool


class Description(NamedTuple):
    """New results for one content.

    Attributes:
        header: None if it was not decoded.
        facts: None if they were not read.
        values: Results by fingerprint.
        outdates_others: Whether its pixels have changed, so that its other results are out of date.
    """

    header: Header | None
    facts: Facts | None
    values: dict[str, bytes]
    outdates_others: bool = False


def fact_columns(facts: Facts) -> tuple[object, ...]:
    """The values of `FACT_COLUMNS`. `taken` counts seconds as if its clock showed UTC."""
    stated = {name: x for name, x in vars(facts).items() if x != getattr(_ABSENT, name)}
    text = json.dumps(stated, separators=(",", ":"), default=_as_text)
    taken = facts.taken and (facts.taken - _EPOCH) // timedelta(seconds=1)
    camera = facts.camera and facts.camera.encode(errors="replace").decode()
    return text, facts.decoder, taken, camera, facts.latitude, facts.longitude, facts.frames


def parse_facts(text: str | None) -> Facts:
    """Facts from their column. Those that have not been read yet are absent."""
    if text is None or text == "{}":
        return _ABSENT
    stated = json.loads(text)
    for name in _PARSERS.keys() & stated.keys():
        stated[name] = _PARSERS[name](stated[name])
    return dataclasses.replace(_ABSENT, **stated)


def _as_text(value: datetime | bytes) -> str:
    return value.hex() if isinstance(value, bytes) else value.isoformat()
