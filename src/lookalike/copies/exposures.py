"""Two times of capture mean two shots, unless the pixels show one exposure."""

from datetime import timedelta

from lookalike.pictures.facts import Facts

SHARED_GRAIN = 0.9
"""The correlation of the finest detail that shows one exposure, whatever two clocks say."""
TIME_ZONE_STEP = timedelta(minutes=30)


def are_two_shots(first: Facts, second: Facts, grain: float = 0) -> bool:
    """Tell from their times of capture whether two pictures that look alike are separate shots.

    Args:
        first: The facts of one.
        second: Those of the other.
        grain: The correlation of their finest detail, if the files were compared.
    """
    ours, theirs = first.taken, second.taken
    if ours is None or theirs is None:
        return False
    if not (ours.microsecond and theirs.microsecond):  # An export may drop the fraction.
        ours, theirs = ours.replace(microsecond=0), theirs.replace(microsecond=0)
    # A clock that was put right for its time zone is common, and needs less proof.
    is_other_zone = not (ours - theirs) % TIME_ZONE_STEP
    return ours != theirs and grain < SHARED_GRAIN / (2 if is_other_zone else 1)
