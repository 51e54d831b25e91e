"""Seeded pairs of an original file and a later generation of it, without any metadata."""

import io
import pickle
import random
from functools import cache

import numpy as np
import pillow_heif
from data import DATA
from edits import SINGLE, flat, saved
from pairs import DOCUMENTS, files_of, original
from PIL import Image

from lookalike.copies.origin import traces_of
from lookalike.copies.originals import overlap_of
from lookalike.copies.placement import Placement

SOURCES = ("photos", "textures", "logos", "scenes", "covers", "products", "clipart", "camera")


def encoded(image, format, rng):
    if format != "HEIF":
        return saved(image, rng.randint(55, 97), format)
    buffer = io.BytesIO()
    speed = {"preset": "ultrafast"}
    pillow_heif.from_pillow(image).save(buffer, quality=rng.randint(45, 75), enc_params=speed)
    return buffer.getvalue()


def opened(data):
    if b"ftyp" in data[:12]:
        return pillow_heif.open_heif(data).to_pillow()
    return flat(io.BytesIO(data))


@cache
def _whole(path):
    return Image.open(path).convert("RGB")


def first_generation(path, kind, rng):
    """A sample file as it is, or made a little smaller and saved as a camera or an editor would."""
    format = {"HEIC to JPEG": "HEIF", "PNG export": rng.choice(["JPEG", "JPEG", "HEIF"])}.get(kind)
    format = "JPEG" if kind in ("cut off", "saved as HEIC") else format
    if path.parent.name == "camera":
        image = _whole(path)
        x, y = (rng.randrange(side - 700) for side in image.size)
        image = image.crop((x, y, x + 640, y + 480))
    else:
        if not format and rng.random() < 0.5 and path.parent.parent.name not in DOCUMENTS:
            return path.read_bytes()
        image = flat(path)
        side = min(800, round(max(image.size) * rng.uniform(0.7, 0.95)))
        image.thumbnail((side, side), Image.Resampling.LANCZOS)
    format = format or rng.choice(["JPEG"] * 5 + ["PNG"] * 2 + ["HEIF"])
    return saved(image, rng.randint(75, 97)) if format == "JPEG" else encoded(image, format, rng)


def _through(edit):
    def make(image, rng):
        format = rng.choice(["JPEG"] * 6 + ["PNG"] * 3 + ["WEBP", "HEIF"])
        return encoded(SINGLE[edit](image, rng), format, rng)

    return make


GENERATIONS = {
    "enlarged": _through("enlarged"),
    "smaller": _through("smaller"),
    "blurred": _through("blur"),
    "saved again": lambda image, rng: saved(image, rng.randint(30, 98)),
    "saved as WebP": lambda image, rng: encoded(image, "WEBP", rng),
    "saved as HEIC": lambda image, rng: encoded(image, "HEIF", rng),
    "PNG export": lambda image, rng: saved(image, format="PNG"),
    "HEIC to JPEG": lambda image, rng: saved(image, rng.randint(75, 98)),
}


def _traces(name, kind, rng):
    files = sorted(DATA.glob("camera/*.jpg")) if name == "camera" else files_of(name)
    data = first_generation(rng.choice(files), kind, rng)
    first, second = original(data), original(GENERATIONS[kind](opened(data), rng))
    placement = Placement(np.eye(3), first.size, second.size)
    return (
        name,
        kind,
        *traces_of(first, second, overlap_of(first.picture, second.picture, placement)),
    )


def traced(work):
    """(set, kind, the original's traces, the later file's). They are kept in `work`."""
    for name in (*SOURCES, *DOCUMENTS):
        if not (kept := work / f"generations-{name}.pickle").exists():
            rng = random.Random(f"origin {name}")
            kinds = [*GENERATIONS, "saved again", "enlarged", "smaller", "HEIC to JPEG"] * (
                12 if name in DOCUMENTS else 28
            )
            kept.write_bytes(pickle.dumps([_traces(name, kind, rng) for kind in kinds]))
        yield from pickle.loads(kept.read_bytes())
