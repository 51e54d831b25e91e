"""Find series of separate shots of one view, such as bursts and rescans. They are never spare."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from lookalike.catalogue.view import View
from lookalike.copies.alignment import LEAST_SHARE, aligned
from lookalike.copies.guesses import quick_guesses
from lookalike.copies.placement import Placement
from lookalike.copies.thumbnail import Thumbnail
from lookalike.duplicates.companions import Companions
from lookalike.duplicates.components import components
from lookalike.duplicates.finding import find_duplicates, in_order, paired, unmarked_parts
from lookalike.duplicates.groups import Group, Member
from lookalike.duplicates.members import companions_of
from lookalike.errors import UnreadablePicture
from lookalike.indexing.update import Progress
from lookalike.pictures.decode import decode
from lookalike.pictures.picture import scaled
from lookalike.pictures.pool import run_in_worker
from lookalike.search.marks import Marks
from lookalike.search.shortlist import Effort, Neighbours, shortlist
from lookalike.search.verifying import in_parallel
from lookalike.store.files import File
from lookalike.store.verdicts import Pair

LEAST_INLIERS = 10
"""Keypoints that agree on one placement show one view, whatever has moved in it."""
LEAST_CORRELATION = 0.75
"""Without them, the detail of small views must correlate so well."""
SHARPNESS_SIDE = 1024
"""All shots of a series are measured at this size, so that more pixels alone win nothing."""

_EFFORT = Effort(nearest=3, at_most=3, standing_out=0.4, least_votes=1.0)
_ROWS_A_CALL = 32


def find_shots(view: View, progress: Progress) -> list[Group]:
    """Find the series, each with its sharpest shot first. Duplicates count as one shot."""
    copies = {str(x.path) for group in find_duplicates(view, progress) for x in group.members[1:]}
    pairing = paired(view, lambda *_: None)
    shots = {
        row: file
        for row, (file, *_) in pairing.twins.items()
        if file.path not in copies and _may_be_a_shot(file)
    }
    links: dict[int, list[int]] = {}
    for first, second in _pairs_of_one_view(view, list(shots), progress):
        guess = pairing.guess(first, second)
        if not (guess and guess.is_another_sign):
            links.setdefault(first, []).append(second)
            links.setdefault(second, []).append(first)
    paths = [shots[row].path for row in links]
    sharpness = dict(zip(paths, in_parallel(_sharpness_in_worker, paths), strict=True))
    marks, companions, groups = Marks(view.database), Companions(), []
    for rows in components(links, links):
        rows.sort(key=lambda row: (-sharpness[shots[row].path], shots[row].path))
        for part in unmarked_parts({row: [shots[row]] for row in rows}, marks):
            groups.append(_series([file for (file,) in part.values()], companions))
    return in_order(group for group in groups if len(group) > 1)


def show_one_view(thumbnails: Mapping[int, Thumbnail], pairs: Sequence[Pair]) -> list[Pair]:
    """The pairs of keys whose pictures overlap for the most part, and are not mirrored."""
    return [(a, b) for a, b in pairs if _overlap(thumbnails[a], thumbnails[b])]


def sharpness_of(path: str) -> float:
    """The fine detail of a picture as a share of its coarse detail. Call this in a worker."""
    grey = scaled(decode(path, side=SHARPNESS_SIDE).grey, SHARPNESS_SIDE).astype(np.float32)
    # The finest octave is left out, since it is mostly noise.
    blurs = [cv2.GaussianBlur(grey, (0, 0), sigma) for sigma in (1, 2, 4, 8)]
    return cv2.norm(blurs[0], blurs[1]) / (cv2.norm(blurs[2], blurs[3]) + 1)


def _may_be_a_shot(file: File) -> bool:
    return not file.transparent and file.format != "svg" and file.facts.frames == 1


def _pairs_of_one_view(view: View, rows: Sequence[int], progress: Progress) -> list[Pair]:
    allowed, done = np.isin(np.arange(len(view.snapshot.alive)), rows), list[int]()

    def examine(block: Sequence[int]) -> list[Pair]:
        thumbnails = view.thumbnails(block)
        pairs = [
            (row, other)
            for row, own in thumbnails.items()
            for other in shortlist(view, own, Neighbours.of(view, row), allowed, _EFFORT)
            if other != row
        ]
        thumbnails |= view.thumbnails([other for _, other in pairs])
        done.extend(block)
        progress(len(done), len(rows))
        return run_in_worker(show_one_view, thumbnails, [x for x in pairs if x[1] in thumbnails])

    blocks = [rows[start : start + _ROWS_A_CALL] for start in range(0, len(rows), _ROWS_A_CALL)]
    return [pair for pairs in in_parallel(examine, blocks) for pair in pairs]


def _overlap(first: Thumbnail, second: Thumbnail) -> bool:
    guesses = [x for x in quick_guesses(first, second) if _is_one_view(x.placement)]
    if any(guess.inliers >= LEAST_INLIERS for guess in guesses):
        return True
    return any(x.correlation >= LEAST_CORRELATION for x in aligned(first, second, guesses))


def _is_one_view(placement: Placement) -> bool:
    return placement.is_sound and not placement.is_mirrored and min(placement.shares) >= LEAST_SHARE


def _sharpness_in_worker(path: str) -> float:
    try:
        return run_in_worker(sharpness_of, path)
    except UnreadablePicture:
        return 0.0


def _series(files: Sequence[File], companions: Companions) -> Group:
    members = (
        Member.of(x, relation="shot" if n else "best", companions=companions_of(x, companions))
        for n, x in enumerate(files)
    )
    return Group(tuple(members), "it is the sharpest")
