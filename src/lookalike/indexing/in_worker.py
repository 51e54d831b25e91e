"""The part of describing that runs in a worker process: all that needs no model or user's code."""

from dataclasses import replace
from typing import NamedTuple

from lookalike.errors import UnreadablePicture
from lookalike.indexing.describing import built_in_values
from lookalike.pictures.decode import decode
from lookalike.pictures.facts import read_facts
from lookalike.pictures.picture import Picture, Squeeze
from lookalike.pictures.signature import is_signed_file
from lookalike.store.description import FACTS, Description, Header


class OwnSheet(UnreadablePicture):
    """Lookalike drew this picture, so it is left out without a word."""


class Needs(NamedTuple):
    """What the store lacks for one file.

    Attributes:
        fingerprints: Of the results to compute. `FACTS` may be among them.
        decoder: The version of the decoder that its other results came from; None if it has none.
    """

    fingerprints: frozenset[str]
    decoder: int | None = None


def describe_file(
    path: str, needs: Needs, everything: frozenset[str], keypoint_side: int, squeeze: Squeeze | None
) -> tuple[Description, Picture | None]:
    """Read a file's facts, decode it and describe it, as far as each is needed.

    Args:
        path: The file.
        needs: What to compute.
        everything: What to compute instead if today's decoder gives other pixels than the last.
        keypoint_side: The size at which keypoints are sought.
        squeeze: What the encoder will ask of the picture, if that is known.

    Returns:
        What could be computed here, and the picture if the calling process must do the rest.

    Raises:
        UnreadablePicture: With the reason, in a few words.
    """
    facts = read_facts(path) if FACTS in needs.fingerprints else None
    wanted, is_redone = needs.fingerprints - {FACTS}, False
    if needs.decoder is None and is_signed_file(path):
        raise OwnSheet
    if facts and needs.decoder and needs.decoder != facts.decoder:
        from lookalike.pictures.changes import decodes_as_before

        is_redone = not decodes_as_before(path, needs.decoder)
    if not (wanted := everything if is_redone else wanted):
        return Description(None, facts, {}), None
    picture = decode(path)
    try:
        values = built_in_values(picture, wanted, keypoint_side)
    except MemoryError:
        raise
    except Exception as error:
        raise UnreadablePicture(f"it cannot be described: {error!r:.160}") from error
    header = Header(picture.pixel_hash, *picture.size, picture.format, picture.alpha is not None)
    bare = replace(picture, _shared={}) if wanted - values.keys() else None
    if bare and squeeze:
        bare.shared(squeeze)
    return Description(header, facts, values, is_redone), bare
