"""Seeded edits of the kinds that people make to pictures."""

import io
import random

from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps


def flat(path):
    image = Image.open(path).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def saved(image, quality=90):
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


def low_quality(image, rng):
    half = image.resize((max(1, image.width // 2), max(1, image.height // 2)))
    return Image.open(io.BytesIO(saved(half, quality=20)))


def crop(share):
    def edit(image, rng):
        width, height = (max(1, round(side * share**0.5)) for side in image.size)
        x, y = rng.randint(0, image.width - width), rng.randint(0, image.height - height)
        return image.crop((x, y, x + width, y + height))

    return edit


def any_angle(image, rng):
    fill = rng.choice(["white", "black", image.getpixel((0, 0))])
    angle, expand = rng.uniform(5, 355), rng.random() < 0.5
    return image.rotate(angle, Image.Resampling.BICUBIC, expand, fillcolor=fill)


def tone(image, rng):
    for kind in (ImageEnhance.Color, ImageEnhance.Contrast, ImageEnhance.Brightness):
        image = kind(image).enhance(rng.uniform(0.6, 1.4))
    hue, *rest = image.convert("HSV").split()
    shift = rng.randint(-30, 30)
    return Image.merge("HSV", [hue.point(lambda h: (h + shift) % 256), *rest]).convert("RGB")


def caption(image, rng):
    image = image.copy()
    draw, height = ImageDraw.Draw(image), max(4, image.height // 6)
    top = rng.choice([0, image.height - height, image.height * 2 // 3])
    if rng.random() < 0.5:
        draw.rectangle((0, top, image.width, top + height), fill=rng.choice(["black", "navy"]))
    words = rng.choice(["When you see it", "Summer sale: 50% off", "Me on Monday morning"])
    font = ImageFont.load_default(max(4, height * 2 // 3))
    draw.text((image.width // 20, top), words, "white", font, stroke_width=1, stroke_fill="black")
    return image


def screenshot(image, rng):
    screen = Image.new("RGB", (1000, 700), rng.choice(["white", "#eee", "#202428"]))
    draw = ImageDraw.Draw(screen)
    draw.rectangle((0, 0, 1000, 48), fill="#3b5998")
    for y in range(80, 680, 28):
        draw.text((20, y), "".join(rng.choices("etaoin shrdlu", k=22)), "grey", font_size=15)
    image = ImageOps.contain(image, (rng.randint(420, 640), rng.randint(380, 560)))
    screen.paste(image, (rng.randint(220, 980 - image.width), rng.randint(60, 690 - image.height)))
    return screen


SINGLE = {
    "half size, JPEG 20": low_quality,
    "crop to 50%": crop(0.5),
    "crop to 15%": crop(0.15),
    "mirror": lambda image, rng: ImageOps.mirror(image),
    "quarter turn": lambda image, rng: image.rotate(rng.choice([90, 270]), expand=True),
    "any angle": any_angle,
    "grey": lambda image, rng: image.convert("L").convert("RGB"),
    "colour and contrast": tone,
    "blur": lambda image, rng: image.filter(ImageFilter.GaussianBlur(max(image.size) / 160)),
    "caption": caption,
    "screenshot": screenshot,
}


def pair(image, rng):
    first, second = rng.sample([name for name in SINGLE if name != "crop to 15%"], 2)
    return SINGLE[second](SINGLE[first](image, rng), rng)


EDITS = {**SINGLE, "two of these": pair}


def edited(path, edit, seed):
    """The bytes of a JPEG file."""
    return saved(EDITS[edit](flat(path), random.Random(f"{seed}:{edit}")))
