"""Three usual ways to find the source of a copy. Each gives the number of its first choice."""

import cv2
import faiss
import imagehash
import numpy as np
import pdqhash


def _by_hash(hashes_of, pictures, queries):
    known = np.array([hashes_of(picture)[0] for picture in pictures])
    return [
        int((known != np.array(hashes_of(query))[:, None]).sum(2).min(0).argmin())
        for query in queries
    ]


def phash(pictures, queries):
    return _by_hash(lambda image: [imagehash.phash(image).hash.ravel()], pictures, queries)


def pdq(pictures, queries):
    """With all eight turns and mirror images of the query."""

    def hashes(image):
        return np.array(pdqhash.compute_dihedral(np.asarray(image))[0], bool)

    return _by_hash(hashes, pictures, queries)


def sift(pictures, queries):
    """Keypoints vote through Faiss; of the ten most voted, the one with most RANSAC inliers."""
    detector = cv2.SIFT.create(200)

    def described(image):
        grey = np.asarray(image.convert("L"))
        grey = cv2.resize(grey, None, None, *[320 / max(grey.shape)] * 2, cv2.INTER_AREA)
        points, values = detector.detectAndCompute(grey, None)
        values = np.zeros((0, 128), np.float32) if values is None else values
        return np.float32([point.pt for point in points]), values

    def inliers(ours, theirs):
        if min(len(ours[1]), len(theirs[1])) < 2:
            return 0
        distances, partners = faiss.knn(ours[1], theirs[1], 2)
        clear = distances[:, 0] < 0.8**2 * distances[:, 1]
        if clear.sum() < 3:
            return 0
        return int(cv2.estimateAffine2D(ours[0][clear], theirs[0][partners[clear, 0]])[1].sum())

    known = [described(picture) for picture in pictures]
    values = np.vstack([values for _, values in known])
    owners = np.repeat(np.arange(len(known)), [len(values) for _, values in known])
    index = faiss.index_factory(128, "IVF1024,Flat")
    index.train(values[:: max(1, len(values) // 50_000)])
    index.add(values)
    index.nprobe = 4
    choices = []
    for own in map(described, queries):
        nearest = index.search(own[1], 2)[1].ravel() if len(own[1]) else np.zeros(0, int)
        voted = np.argsort(-np.bincount(owners[nearest[nearest >= 0]], minlength=1))[:10]
        choices.append(int(max(voted, key=lambda x, own=own: inliers(own, known[x]))))
    return choices
