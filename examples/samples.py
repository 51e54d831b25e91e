"""Draw a small labelled collection, and an edited copy of one of its pictures to search for.

python examples/samples.py FOLDER
"""

import colorsys
import math
import random
import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

SIDE = 512
"""Drawn at this size and then halved, which smooths the edges."""


def colour(rng, hue=None, lightness=0.5):
    hue = rng.random() if hue is None else hue + rng.uniform(-0.04, 0.04)
    rgb = colorsys.hls_to_rgb(hue % 1, lightness, rng.uniform(0.5, 0.9))
    return tuple(round(255 * value) for value in rgb)


def figure(rng, outline):
    """A filled and speckled outline on transparency. `outline` maps an angle to a point."""
    image = Image.new("RGBA", (SIDE, SIDE))
    size, turn = rng.uniform(170, 230), rng.uniform(-0.3, 0.3)
    place = size * complex(math.cos(turn), math.sin(turn))
    points = [outline(math.tau * step / 360) * place + SIDE / 2 * (1 + 1j) for step in range(360)]
    draw = ImageDraw.Draw(image)
    draw.polygon([(z.real, z.imag) for z in points], colour(rng), "#223", 5)
    for _ in range(6):
        spot = [SIDE / 2 + rng.uniform(-0.28, 0.28) * size for _ in "xy"]
        draw.circle(spot, rng.uniform(8, 18), colour(rng, lightness=rng.choice([0.2, 0.85])))
    return image


def polar(radius):
    return lambda angle: radius(angle) * complex(math.sin(angle), -math.cos(angle))


def star(rng):
    inner = rng.uniform(0.4, 0.5)
    return figure(rng, polar(lambda a: 1 / (1 + (1 / inner - 1) * abs(math.sin(2.5 * a)))))


def flower(rng):
    petals = rng.randint(7, 9)
    return figure(rng, polar(lambda a: 0.6 + 0.4 * abs(math.cos(petals * a / 2))))


def heart(rng):
    def outline(a):
        height = 13 * math.cos(a) - 5 * math.cos(2 * a) - 2 * math.cos(3 * a) - math.cos(4 * a)
        return complex(math.sin(a) ** 3, -height / 17 - 0.1)

    return figure(rng, outline)


def fish(rng):
    depth = rng.uniform(0.8, 1.1)

    def outline(a):
        return complex(math.cos(a) - 0.7 * math.sin(a) ** 2, depth * math.sin(2 * a) / 2)

    return figure(rng, outline)


def ground(rng):
    image = Image.new("RGB", (SIDE, SIDE), colour(rng, lightness=0.85))
    return image, ImageDraw.Draw(image), colour(rng, lightness=0.3)


def stripes(rng):
    (image, draw, ink), slant, x = ground(rng), rng.randint(-150, 150), -200
    while (x := x + rng.randint(36, 64)) < SIDE + 200:
        draw.line((x, -20, x + slant, SIDE + 20), ink, rng.randint(10, 26))
    return image


def dots(rng):
    (image, draw, ink), step = ground(rng), rng.randint(56, 80)
    for x in range(0, SIDE + step, step):
        for y in range(0, SIDE + step, step):
            draw.circle((x + rng.randint(-14, 14), y + rng.randint(-14, 14)), step / 4, ink)
    return image


def town(rng):
    image = Image.new("RGB", (SIDE * 3 // 2, SIDE), colour(rng, 0.6, 0.75))
    draw = ImageDraw.Draw(image)
    draw.circle((rng.randint(60, 700), rng.randint(40, 110)), 34, "#ffe9a0")
    for top in sorted(rng.randint(60, 420) for _ in range(30)):
        left, width = rng.randint(-30, 730), rng.randint(50, 130)
        walls = colour(rng, lightness=rng.uniform(0.2, 0.6))
        draw.rectangle((left, top, left + width, SIDE), walls)
        for _ in range(14):
            x, y = rng.randint(left + 4, left + width - 22), rng.randint(top + 8, SIDE)
            draw.rectangle((x, y, x + 16, y + 22), rng.choice(["#ffe9a0", "#123"]))
    return image


KINDS = (star, flower, heart, fish, stripes, dots, town)


def drawn(kind, seed):
    return kind(random.Random(f"{kind.__name__}:{seed}")).reduce(2)


def draw_collection(folder, per_kind=8):
    for kind in KINDS:
        (folder / kind.__name__).mkdir(parents=True, exist_ok=True)
        for number in range(per_kind):
            drawn(kind, number).save(folder / kind.__name__ / f"{kind.__name__}-{number}.png")
    return folder


def draw_demo(folder):
    """The collection, and beside it a mirrored part of one of its pictures."""
    draw_collection(folder / "pictures")
    ImageOps.mirror(drawn(town, 3).crop((90, 60, 350, 250))).save(folder / "cropped.jpg")


if __name__ == "__main__":
    draw_demo(Path(sys.argv[1]))
