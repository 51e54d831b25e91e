"""When two files are identical: when nothing is lost by keeping either."""

from collections.abc import Hashable

from lookalike.pictures.facts import Facts


def identity_key(hash: bytes, pixel_hash: bytes, facts: Facts) -> Hashable:
    """A value that identical files share: their pixels, depth and metadata, or else their bytes.

    Args:
        hash: Of the file's bytes.
        pixel_hash: Of its pixels; empty if it holds more than one picture can show.
        facts: What it says about itself.
    """
    holds_more = facts.has_film or facts.has_gain_map or facts.is_damaged or facts.frames > 1
    if holds_more or not pixel_hash:
        return hash
    return pixel_hash, max(8, facts.bit_depth), facts.metadata_hash
