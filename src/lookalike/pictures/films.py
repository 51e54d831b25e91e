"""Read the frames of a film, through the FFmpeg in OpenCV's wheel. Call these in a worker."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, pairwise
from typing import IO, Any, cast

import cv2
from PIL import Image

from lookalike.arrays import Pixels
from lookalike.errors import UnreadablePicture
from lookalike.pictures.limits import check_pixels
from lookalike.pictures.picture import WORKING_SIZE, fitted, resized
from lookalike.pictures.shots import Still, choose_stills, is_blank

MOST_SHOTS = 300
"""The most moments that are kept of one film."""

_STEP_SECONDS = 0.25  # The least time between two frames that are looked at.
_MOST_SAMPLES = 1200  # In a longer film the step grows, so that no more are looked at.
_KEY_FRAME_SECONDS = 1.1
"""Key frames this close together, as phones write them, stand for the frames between them."""
_AFFORDABLE_PIXELS = 3e9
"""A film with more pixels in all its frames, 48 seconds of 1080p, is seen by its key frames."""
_POSTER_SECONDS = 10  # How far into a film a frame that is not blank is looked for.
# No other kind of file is opened, so none can name further files or addresses, as playlists do.
_CONTAINERS = "format_whitelist;mov,matroska,avi"
_FFMPEG_QUIET = "-8"


def film_length(stream: IO[bytes]) -> tuple[int, float | None]:
    """The number of frames and the seconds that a film states; 0 and None if it does not."""
    with _opened(stream) as film:
        frames, rate = film.get(cv2.CAP_PROP_FRAME_COUNT), film.get(cv2.CAP_PROP_FPS)
    return (int(frames), frames / rate) if frames > 0 and rate > 0 else (0, None)


def film_frame(stream: IO[bytes], time: float | None = None) -> Image.Image:
    """One upright frame at its full size.

    Args:
        stream: The film.
        time: Seconds from its start. By default, the first frame that is not blank.

    Raises:
        UnreadablePicture: It has no such frame.
    """
    with _opened(stream) as film:
        if time:
            film.set(cv2.CAP_PROP_POS_MSEC, 1000 * time)
        found = None
        for _, found in islice(_samples(film, 1), _POSTER_SECONDS):
            if time is not None or not is_blank(found):
                break
    if found is None:
        cause = "it is damaged, has only sound, or its codec is not supported"
        raise UnreadablePicture(
            f"the film has no frame at {time:g} seconds"
            if time
            else f"no frame can be read: {cause}"
        )
    return Image.fromarray(cv2.cvtColor(found, cv2.COLOR_BGR2RGB))


def film_stills(path: str) -> list[Still]:
    """One frame of each shot, at the working size, with its time in seconds.

    Key frames are tried first, since they decode many times faster than the film plays, and
    encoders put one at each cut. All frames are decoded only if key frames are rare and the film
    is small.
    """
    with open(path, "rb") as stream:
        frames, seconds = film_length(stream)
        step = max(_STEP_SECONDS, (seconds or 0) / _MOST_SAMPLES)
        times = [0.0]
        with _opened(stream, key_frames_only=True) as film:
            pixels = film.get(cv2.CAP_PROP_FRAME_WIDTH) * film.get(cv2.CAP_PROP_FRAME_HEIGHT)
            stills = choose_stills(_reduced(_samples(film, step), times), MOST_SHOTS)
        gap = max(later - earlier for earlier, later in pairwise([*times, seconds or float("inf")]))
        if gap <= _KEY_FRAME_SECONDS or frames * pixels > _AFFORDABLE_PIXELS:
            return stills
        with _opened(stream) as film:
            return choose_stills(_reduced(_samples(film, step), times), MOST_SHOTS)


@contextmanager
def _opened(stream: IO[bytes], key_frames_only: bool = False) -> Iterator[cv2.VideoCapture]:
    # OpenCV takes FFmpeg's options in no other way. A worker reads one file at a time.
    discard = "nonkey" if key_frames_only else "default"
    os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"] = f"{_CONTAINERS}|avdiscard;{discard}"
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = _FFMPEG_QUIET
    stream.seek(0)
    film = cv2.VideoCapture(cast(Any, stream), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    try:
        if not film.isOpened():
            raise UnreadablePicture(
                "the film cannot be opened: it is damaged, cut short, or has only sound"
            )
        check_pixels(
            int(film.get(cv2.CAP_PROP_FRAME_WIDTH)), int(film.get(cv2.CAP_PROP_FRAME_HEIGHT))
        )
        yield film
    finally:
        film.release()


def _samples(film: cv2.VideoCapture, step: float) -> Iterator[tuple[float, Pixels]]:
    """The time and BGR pixels of frames that are at least `step` seconds apart."""
    due = 0.0
    while film.grab():
        time = max(0.0, film.get(cv2.CAP_PROP_POS_MSEC) / 1000)
        if time >= due:
            is_read, pixels = film.retrieve()
            if is_read:
                due = time + step
                yield time, pixels


def _reduced(
    samples: Iterator[tuple[float, Pixels]], times: list[float]
) -> Iterator[tuple[float, Pixels]]:
    """The samples in RGB at the working size. Their times are added to `times`."""
    for time, pixels in samples:
        times.append(time)
        # Halving is several times faster than any other ratio.
        while max(pixels.shape[:2]) >= 2 * WORKING_SIZE and min(pixels.shape[:2]) > 1:
            pixels = resized(pixels, (pixels.shape[1] // 2, pixels.shape[0] // 2))
        size = pixels.shape[1], pixels.shape[0]
        pixels = resized(pixels, fitted(size, min(WORKING_SIZE, max(size))))
        yield time, cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)
