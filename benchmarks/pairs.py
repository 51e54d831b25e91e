"""The labelled pairs of pictures that the copy model is fitted on, and their measured records.

Copies are seeded edits. The rest are real near twins from the sample sets, and drawn ones.
"""

import io
import pickle
import random
from functools import lru_cache, partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
import twins
from data import DATA, ROOT, SETS, pictures
from edits import EDITS, SINGLE, flat, saved
from PIL import Image

from lookalike.copies.changes import changes_of
from lookalike.copies.guesses import quick_guesses, searched_guesses
from lookalike.copies.originals import Original, overlap_of
from lookalike.copies.previews import fits
from lookalike.copies.record import record_of
from lookalike.copies.thumbnail import Thumbnail
from lookalike.descriptors.keypoints import find_keypoints
from lookalike.pictures.decode import decode
from lookalike.pictures.facts import read_facts
from lookalike.pictures.preview import make_preview

SHOTS = ("scenes", "covers", "products")
DOCUMENTS = ("receipts", "screens")
MILD = ("saved again", "smaller", "enlarged", "grey", "colour and contrast", "border")
"""Edits that hide no difference between two twins."""
WRITTEN_ON = ("caption", "watermark", "two of these")
"""A document that was written on is another document, so it gets none of these as a copy."""


class Pair(NamedTuple):
    kind: str
    is_copy: bool
    first: object
    second: object


class Measured(NamedTuple):
    """A pair's best fit. `on_files` is None where the previews plainly disagree."""

    set: str
    kind: str
    is_copy: bool
    names: tuple[str, str]
    on_previews: object = None
    on_files: object = None
    placement: object = None
    changes: object = None
    is_transparent: bool = False


@lru_cache(maxsize=1500)
def thumbnail(source):
    picture = decode(source)
    keypoints = find_keypoints(picture.grey).tobytes()
    return Thumbnail(make_preview(picture), keypoints, picture.size, picture.alpha is not None)


def original(source):
    data = source if isinstance(source, bytes) else source.read_bytes()
    picture = decode(data, side=8)
    return Original(data, picture.size, picture.format, len(data), read_facts(data))


def measure(name, pair):
    first, second = thumbnail(pair.first), thumbnail(pair.second)
    names = tuple("" if isinstance(x, bytes) else str(x.relative_to(DATA)) for x in pair[2:])
    result, found = Measured(name, pair.kind, pair.is_copy, names), []
    first = first if pair.kind == "twin" else first.enriched()
    for fit in (
        x for guess in (quick_guesses, searched_guesses) for x in fits(first, second, guess)
    ):
        found.append((record_of(fit.overlap, fit.inliers), fit))
        if not fit.overlap.differing.any():
            break
    if not found:
        return result
    record, fit = min(found, key=lambda x: x[0].mismatch + x[0].worst_bold / 2)
    result = result._replace(on_previews=record)
    if np.exp(record.usual) > 0.4:
        return result
    decoded = [original(source).picture for source in pair[2:]]
    overlap = overlap_of(*decoded, fit.overlap.placement, ground=fit.ground)
    return result._replace(
        on_files=record_of(overlap, fit.inliers),
        placement=overlap.placement,
        changes=changes_of(overlap),
        is_transparent=first.transparent or second.transparent,
    )


def edit_of(image, kind, rng):
    return saved(EDITS[kind](image, rng), rng.randint(75, 95))


def files_of(name):
    return sorted((DATA / name / "pictures").iterdir()) if name in DOCUMENTS else pictures(name)


def same_picture():
    """{picture: its family}, for the copies that the sets hold themselves."""
    lines = (ROOT / "benchmarks" / "own_copies.txt").read_text().splitlines()
    families = [line.split() for line in lines if not line.startswith("#")]
    same = {DATA / path: number for number, family in enumerate(families) for path in family}
    for line in next((DATA / "receipts").glob("*.tsv")).read_text().splitlines():
        file, date_and_total, _ = line.split("\t", 2)
        same[DATA / "receipts" / "pictures" / file] = date_and_total
    return same


def nearest(files, count):
    """{file: the files that look most like it at a glance}, without its known copies."""
    same = same_picture()
    views = np.array([thumbnail(file).boxes[-1][1] for file in files])
    likeness = np.abs(views @ views.T)
    likeness[likeness > 0.99999] = -1
    return {
        file: [
            files[other]
            for other in np.argsort(-row)[:30]
            if same.get(files[other], files[other]) != same.get(file, file)
        ][:count]
        for file, row in zip(files, likeness, strict=True)
    }


def real_pairs(name, rng):
    files = files_of(name)
    files = rng.sample(files, 450) if name in ("photos", "textures") else files
    rivals = nearest(files, {"receipts": 5, "emoji": 3, "photos": 1, "textures": 1}.get(name, 2))
    others = {tuple(sorted((file, rival))) for file in files for rival in rivals[file]}
    if name in SHOTS:
        others |= {(a, b) for a, b in combinations(files, 2) if a.parent == b.parent}
    for first, second in sorted(others):
        yield Pair("twin", False, first, second)
    kinds = [x for x in EDITS if name not in DOCUMENTS or x not in WRITTEN_ON]
    for kind in kinds * (20 if name in SETS else 4 if name in DOCUMENTS else 7):
        source = rng.choice(files)
        copy = edit_of(flat(source), kind, rng)
        yield Pair(kind, True, copy, source)
        if name in ("clipart", "shapes", "logos", "emoji", "textures"):
            # A look-alike's edit, or the model would learn that whatever is edited is a copy.
            yield Pair(kind, False, copy, rivals[source][0])
    for source in rng.sample(files, 60) if name in ("clipart", "emoji") else ():
        if source.suffix == ".png":
            yield Pair(
                "flattened", True, saved(flat(source, rng.choice(["black", "grey"]))), source
            )
    if name == "emoji":
        for source in rng.sample([x for x in files if x.suffix == ".svg"], 60):
            export = Image.fromarray(decode(source, side=rng.choice([48, 72, 128, 512])).rgb)
            yield Pair("export", True, saved(export, format="PNG"), source)


def drawn_pairs(draw, count, copy_kinds, rng, twin_kinds=MILD):
    for seed in range(count):
        first, second = draw(seed)
        kept = saved(first, 92, rng.choice(["PNG", "JPEG"]) if seed % 4 else "JPEG")
        kind = rng.choice(twin_kinds)
        other = edit_of(second, kind, rng) if seed % 2 else saved(second, 92)
        # Shrinking can leave too little to tell them apart.
        if Image.open(io.BytesIO(other)).width >= first.width / 2:
            yield Pair("twin", False, other, kept)
        if copy_kinds:
            kind = rng.choice(copy_kinds)
            yield Pair(kind, True, edit_of(first, kind, rng), kept)


def unusual_pairs(rng):
    """Dark photographs, long strips, and photographs at a camera's size."""
    photographs = pictures("scenes")
    for _ in range(80):
        gain = rng.uniform(0.06, 0.3)
        dark = flat(rng.choice(photographs)).point(lambda level, gain=gain: level * gain)
        kind = rng.choice(list(SINGLE))
        yield Pair(kind, True, edit_of(dark, kind, rng), saved(dark))
    for _ in range(40):
        strip = Image.new("RGB", (200, 200 * rng.choice([4, 8, 16, 30, 50])))
        for top in range(0, strip.height, 200):
            strip.paste(flat(rng.choice(photographs)).resize((200, 200)), (0, top))
        kind = rng.choice(MILD[:2])
        yield Pair(kind, True, edit_of(strip, kind, rng), saved(strip))
    large = [Image.fromarray(decode(x, side=2400).rgb) for x in sorted(DATA.glob("camera/*.jpg"))]
    for kind in list(SINGLE) * 4:
        image = SINGLE["crop to 15 to 40%"](rng.choice(large), rng)
        yield Pair(kind, True, edit_of(image, kind, rng), saved(image))
    for seed in range(40):
        frames = twins.burst(SINGLE["crop to 15 to 40%"](rng.choice(large), rng), seed)
        yield Pair("twin", False, *map(saved, frames))


def _from(name, draw):
    files = pictures(name)
    return lambda seed: draw(flat(random.Random(seed).choice(files)), seed)


_UNWRITTEN = [kind for kind in SINGLE if kind not in WRITTEN_ON]
MAKERS = {
    **{x: partial(real_pairs, x) for x in (*SETS, *SHOTS, "emoji", *DOCUMENTS)},
    "forms": partial(drawn_pairs, twins.forms, 130, _UNWRITTEN),
    "chats": partial(drawn_pairs, twins.chats, 100, _UNWRITTEN),
    "badges": lambda rng: drawn_pairs(_from("clipart", twins.icons), 200, (), rng),
    "signs": partial(drawn_pairs, twins.signs, 240, _UNWRITTEN),
    "bursts": lambda rng: drawn_pairs(_from("photos", twins.burst), 400, (), rng),
    "redrawn": lambda rng: drawn_pairs(
        _from("shapes", twins.redrawn), 160, (), rng, WRITTEN_ON[:2]
    ),
    "unusual": unusual_pairs,
}


def measured(work):
    """Every pair's records. They are kept in `work`, one file for each set."""
    work.mkdir(parents=True, exist_ok=True)
    for name, make in MAKERS.items():
        if not (kept := work / f"{name}.pickle").exists():
            pairs = make(random.Random(f"fit {name}"))
            kept.write_bytes(pickle.dumps([measure(name, pair) for pair in pairs]))
        yield from pickle.loads(kept.read_bytes())
