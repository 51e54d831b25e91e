"""Fill a real store with synthetic rows, each mixed from the descriptors of three real pictures.

Without stand-in files behind the rows, their folder is an offline one.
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
from lookalike.pictures.walk import Stamp
from lookalike.store.files import Files, Outcome
from lookalike.store.folders import Folders
from lookalike.store.results import Description, Facts

BLOCK, SIDE = 5000, 160


def stand_in(path):
    """A file that holds its row's number, which is what the row's hash is of."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(path.stem)
    return Stamp.of(path.stat())


class Mixer:
    def __init__(self):
        real = Collection(*FOLDERS, profile="best")
        real.update()
        view = real._library.view()
        self.descriptors, self.recipe = real.descriptors, real._library.recipe
        rows = view.snapshot.live[view.snapshot.order[view.snapshot.live].argsort()]
        self.real = {name: matrix[rows] for name, matrix in view.snapshot.vectors.items()}
        prints = view.prints(rows.tolist()).values()
        self.previews = [cv2.resize(each.rgb, (SIDE, SIDE)) for each in prints]
        self.keypoints = [each.stored_keypoints for each in prints]

    def vectors(self, count, seed):
        """A real picture, moved a random way towards each of two others, with a little noise."""
        random = np.random.default_rng(seed)
        parents = random.integers(len(self.previews), size=(3, count))
        shares = random.uniform(0.2, 0.6, (2, count, 1)).astype(np.float32)
        mixed = {}
        for name, matrix in self.real.items():
            noise = (random.random((count, matrix.shape[1]), np.float32) - 0.5) * matrix.std(0)
            rows = matrix[parents[0]] + (shares * (matrix[parents[1:]] - matrix.mean(0))).sum(0)
            is_unit = self.descriptors[name].is_angular
            mixed[name] = unit(rows + noise) if is_unit else rows + noise
        return mixed, parents.T

    def print_values(self, parents, random):
        """A collage that is no other row's copy, and real keypoints with scrambled bits."""
        first, second, third = (self.previews[x] for x in parents)
        collage = cv2.addWeighted(first, 0.5, np.roll(second, random.integers(SIDE), 0), 0.5, 0)
        collage[: SIDE // 2] = np.roll(third, random.integers(SIDE), 1)[: SIDE // 2]
        keypoints = parse_keypoints(self.keypoints[parents[0]]).copy()
        keypoints["bits"] ^= random.integers(256, size=16, dtype=np.uint8)
        preview = cv2.imencode(".jpg", collage, [cv2.IMWRITE_JPEG_QUALITY, 60])[1]
        return {PREVIEW: preview.tobytes(), self.recipe.keypoints: keypoints.tobytes()}

    def fill(self, collection, start, stop, with_prints, with_files=False):
        """Commit rows as indexing does. Nothing is derived from them yet."""
        database, root = collection._library.database, collection.folders[0]
        Folders(database).register(root, "best", collection.model, None)
        folder, random = Folders(database).scope(root).folder, np.random.default_rng(start)
        blank = {PREVIEW: b"", self.recipe.keypoints: b""}
        for first in range(start, stop, BLOCK):
            vectors, parents = self.vectors(min(BLOCK, stop - first), first)
            stored = {
                d.fingerprint: vectors[name].astype("<f2" if d.half_precision else "<f4")
                for name, d in self.descriptors.items()
            }
            outcomes = []
            for i, three in enumerate(parents):
                values = {fingerprint: rows[i].tobytes() for fingerprint, rows in stored.items()}
                values |= self.print_values(three, random) if with_prints else blank
                path = f"{root}/{(first + i) // 1000}/{first + i}.jpg"
                description = Description(Facts(b"", SIDE, SIDE, "jpeg", False), values)
                hash = hashlib.sha256(str(first + i).encode()).digest()
                stamp = stand_in(Path(path)) if with_files else Stamp(1, first + i, 1)
                outcomes.append(Outcome(path, stamp, hash, description))
            Files(database).commit(folder, outcomes)
