"""Seeded pictures that are as busy as photographs, and unlike one another."""

import io

import numpy as np
from PIL import Image, ImageDraw


def scene(seed, size=(320, 240)):
    random = np.random.default_rng(seed)
    image = Image.fromarray(random.integers(0, 256, (5, 6, 3), np.uint8)).resize((640, 480))
    draw = ImageDraw.Draw(image)
    for radius in np.geomspace(70, 7, 260):
        centre = random.uniform(0, (640, 480))
        corners = centre + random.uniform(-radius, radius, (4, 2))
        colour = random.integers(0, 170) + random.integers(0, 86, 3)
        draw.polygon(corners.ravel().tolist(), tuple(colour.tolist()))
    return image.resize(size)


def write_scenes(folder, seeds, size=(320, 240)):
    folder.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        scene(seed, size).save(folder / f"{seed}.png", compress_level=1)
    return folder


def encoded(image, format="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()


def difference(first, second):
    """The mean difference in levels between two pictures of one size."""
    first, second = (np.asarray(getattr(x, "rgb", x), float) for x in (first, second))
    assert first.shape == second.shape
    return np.abs(first - second).mean()


def names(files):
    return [file.path.name for file in files]


def tagged(camera=None, taken=None, caption=None):
    """EXIF for `image.save`."""
    tags = Image.Exif()
    tags.update({tag: text for tag, text in ((0x110, camera), (0x10E, caption)) if text})
    if taken:
        tags.get_ifd(0x8769)[0x9003] = taken
    return tags.tobytes()
