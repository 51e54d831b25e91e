"""Fill a real store with whole synthetic rows, each mixed from three real pictures.

A row has all descriptors, parts, keypoints and a preview. One in ten has written words, and one in
a hundred is a copy of the row before it. Without files behind them, their folder is an offline one.
"""

import hashlib
from pathlib import Path

import cv2
import numpy as np
from data import FOLDERS

from lookalike import Collection
from lookalike.descriptors.distances import unit
from lookalike.descriptors.keypoints import parse_keypoints
from lookalike.indexing.describing import PREVIEW
from lookalike.pictures.facts import Facts
from lookalike.pictures.walk import Stamp
from lookalike.pictures.words import Word
from lookalike.store.description import FACTS, Description, Header
from lookalike.store.files import Files, Outcome
from lookalike.store.folders import Folders
from lookalike.store.results import Results
from lookalike.store.writing import Writing

BLOCK, SIDE = 5000, 160
COPY_EVERY, WRITING_EVERY, WORDS_EACH = 100, 10, 60
LATER_PASSES = ["writing", "films"]


def written(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return Stamp.of(path.stat())


def made_up_words(random):
    """Their frequencies follow Zipf's law, as those of real words do."""
    numbers = random.zipf(1.2, WORDS_EACH)
    spelt = (hashlib.sha256(b"%d" % x).digest()[: 4 + x % 6] for x in numbers.tolist())
    return [Word("".join(chr(97 + x % 26) for x in word), (0, 0, 0.1, 0.1), 1) for word in spelt]


class Mixer:
    def __init__(self):
        real = Collection(*FOLDERS, profile="best")
        real.update(passes=["pictures"])
        view = real._library.view()
        self.descriptors, self.recipe = real.descriptors, view.recipe
        rows = view.snapshot.live[view.snapshot.order[view.snapshot.live].argsort()]
        self.real = {name: matrix[rows] for name, matrix in view.snapshot.vectors.items()}
        self.part_bits, self.boxes = view.snapshot.parts.bits[rows], view.snapshot.parts.boxes[rows]
        thumbnails = view.thumbnails(rows.tolist()).values()
        self.previews = [cv2.resize(each.rgb, (SIDE, SIDE)) for each in thumbnails]
        self.keypoints = [each.stored_keypoints for each in thumbnails]

    def vectors(self, count, seed):
        """A real picture, moved a random way towards each of two others, with a little noise."""
        random = np.random.default_rng(seed)
        parents = random.integers(len(self.previews), size=(3, count))
        shares = random.uniform(0.2, 0.6, (2, count, 1)).astype(np.float32)
        mixed = {}
        for name, matrix in self.real.items():
            noise = (random.random((count, matrix.shape[1]), np.float32) - 0.5) * matrix.std(0)
            rows = matrix[parents[0]] + (shares * (matrix[parents[1:]] - matrix.mean(0))).sum(0)
            mixed[name] = unit(rows + noise) if self.descriptors[name].is_angular else rows + noise
        return mixed, parents.T

    def other_values(self, parents, random):
        """A collage, real keypoints with scrambled bits, and parts with the parents' signs."""
        first, second, third = (self.previews[x] for x in parents)
        collage = cv2.addWeighted(first, 0.5, np.roll(second, random.integers(SIDE), 0), 0.5, 0)
        collage[: SIDE // 2] = np.roll(third, random.integers(SIDE), 1)[: SIDE // 2]
        keypoints = parse_keypoints(self.keypoints[parents[0]]).copy()
        keypoints["bits"] ^= random.integers(256, size=16, dtype=np.uint8)
        own, other = self.part_bits[parents[:2]]
        quarter = np.bitwise_and(*random.integers(2**64, size=(2, *own.shape), dtype=np.uint64))
        bits, boxes = own & ~quarter | other & quarter, self.boxes[parents[0]]
        return {
            PREVIEW: cv2.imencode(".jpg", collage, [cv2.IMWRITE_JPEG_QUALITY, 60])[1].tobytes(),
            self.recipe.keypoints: keypoints.tobytes(),
            self.recipe.parts: bytes([len(boxes)]) + boxes.tobytes() + bits.tobytes(),
            FACTS: b"",
        }

    def fill(self, collection, start, stop, with_files=False):
        """Commit rows as indexing does. Nothing is derived from them yet."""
        database, root = collection._library.database, collection.folders[0]
        Folders(database).register(root, "best", collection.model, None)
        folder, random = Folders(database).scope(root).folder, np.random.default_rng(start)
        for first in range(start, stop, BLOCK):
            vectors, parents = self.vectors(min(BLOCK, stop - first), first)
            stored = {
                d.fingerprint: vectors[name].astype("<f2" if d.half_precision else "<f4")
                for name, d in self.descriptors.items()
            }
            outcomes = []
            for i, three in enumerate(parents):
                if i % COPY_EVERY != 1:
                    values = {key: rows[i].tobytes() for key, rows in stored.items()}
                    values |= self.other_values(three, random)
                path = f"{root}/{(first + i) // 1000}/{first + i}.jpg"
                data = values[PREVIEW] + b"%d" % (first + i)  # Decoders stop at the JPEG's end.
                stamp = written(Path(path), data) if with_files else Stamp(1, first + i, 1)
                description = Description(Header(b"", SIDE, SIDE, "jpeg", False), Facts(), values)
                outcomes.append(Outcome(path, stamp, hashlib.sha256(data).digest(), description))
            Files(database).commit(folder, outcomes)
            with database.transaction():
                for outcome in outcomes[::WRITING_EVERY]:
                    content = Results(database).content_of(outcome.hash)
                    Writing(database).put(content, made_up_words(random))
