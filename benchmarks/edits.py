"""Seeded edits of the kinds that people and training pipelines make, each from a wide range."""

import io
import math
import random
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

from lookalike.pictures.decode import decode

FONTS = [
    Path(matplotlib.get_data_path(), "fonts", "ttf", f"DejaVu{name}.ttf")
    for name in ("Sans", "Sans-Bold", "Serif", "SansMono", "Serif-BoldItalic")
]
WORDS = (  # noqa: SIM905
    "when you see it summer sale half price me on Monday morning nobody ever greetings from "
    "the coast best day photo by studio all rights reserved happy birthday look at this"
).split()
FILTERS = [Image.Resampling[name] for name in ("BILINEAR", "BICUBIC", "LANCZOS", "BOX")]


def flat(path, ground="white"):
    """The picture in RGB, with any transparency laid on `ground`."""
    if str(path).endswith(".svg"):
        return Image.fromarray(decode(path).rgb)
    image = Image.open(path).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", image.size, ground), image).convert("RGB")


def saved(image, quality=90, format="JPEG"):
    buffer = io.BytesIO()
    image.save(buffer, format, quality=quality)
    return buffer.getvalue()


def font(rng, size):
    return ImageFont.truetype(rng.choice(FONTS), max(6, round(size)))


def zoomed(image, factor, rng):
    return image.resize([max(1, round(side * factor)) for side in image.size], rng.choice(FILTERS))


def resave(image, rng):
    data = saved(image, rng.randint(20, 95), rng.choice(["JPEG", "JPEG", "WEBP"]))
    return Image.open(io.BytesIO(data))


def shrink(image, rng):
    least = min(0.75, max(0.2, 96 / max(image.size)))
    return zoomed(image, rng.uniform(least, 0.9), rng)


def low_quality(image, rng):
    return Image.open(io.BytesIO(saved(zoomed(image, 0.5, rng), rng.randint(15, 40))))


def enlarge(image, rng):
    return zoomed(image, rng.uniform(1.2, 3 if max(image.size) < 600 else 1.5), rng)


def crop(least, most):
    def edit(image, rng):
        share = rng.uniform(least, most)
        ratio = math.exp(rng.uniform(-1, 1) * min(math.log(4 / 3), -math.log(share)))
        width = max(1, round(image.width * (share * ratio) ** 0.5))
        height = max(1, round(image.height * (share / ratio) ** 0.5))
        x, y = rng.randint(0, image.width - width), rng.randint(0, image.height - height)
        return image.crop((x, y, x + width, y + height))

    return edit


def stretched_crop(image, rng):
    """The usual training augmentation."""
    part = crop(0.5, 1)(image, rng).resize((224, 224), rng.choice(FILTERS))
    return ImageOps.mirror(part) if rng.random() < 0.3 else part


def any_angle(image, rng):
    fill = rng.choice(["white", "black", image.getpixel((0, 0))])
    angle = rng.choice([rng.uniform(-10, 10), rng.uniform(0, 360)])
    return image.rotate(angle, Image.Resampling.BICUBIC, rng.random() < 0.5, fillcolor=fill)


def tone(image, rng):
    for kind in (ImageEnhance.Color, ImageEnhance.Contrast, ImageEnhance.Brightness):
        image = kind(image).enhance(rng.uniform(0.6, 1.4))
    gamma, shift = rng.uniform(0.75, 1.3), rng.randint(-30, 30)
    hue, *rest = image.point(lambda level: 255 * (level / 255) ** gamma).convert("HSV").split()
    return Image.merge("HSV", [hue.point(lambda h: (h + shift) % 256), *rest]).convert("RGB")


def blur(image, rng):
    return image.filter(ImageFilter.GaussianBlur(max(0.7, max(image.size) / rng.uniform(120, 500))))


def sharpen(image, rng):
    return image.filter(ImageFilter.UnsharpMask(rng.uniform(1, 3), rng.randint(50, 180)))


def phrase(rng, typeface, width):
    words = rng.choice(WORDS)
    while typeface.getlength(longer := f"{words} {rng.choice(WORDS)}") < width:
        words = longer
    return rng.choice([str.upper, str.capitalize])(words)


def caption(image, rng):
    """One or two lines, outlined or on a bar: in a corner, across, or above and below."""
    image = image.copy()
    draw, size = ImageDraw.Draw(image), min(image.size) * rng.uniform(0.05, 0.11)
    typeface, style = font(rng, size), rng.choice(["bar", "corner", "corner", "across", "meme"])
    width = image.width * (rng.uniform(0.35, 0.6) if style == "corner" else 0.92)
    ink, outline = rng.choice([("white", "black"), ("yellow", "black"), ("black", "white")])
    for place in (0.02, 0.98) if style == "meme" else [rng.choice([0.02, 0.75, 0.98, 0.98])]:
        lines = 1 if style == "meme" else rng.randint(1, 2)
        words = "\n".join(phrase(rng, typeface, width) for _ in range(lines))
        _, _, across, down = draw.textbbox((0, 0), words, typeface)
        x = (image.width - across) * (rng.choice([0.04, 0.96]) if style == "corner" else 0.5)
        y = (image.height - down) * place
        if style == "bar":
            draw.rectangle((0, y - size / 4, image.width, y + down + size / 4), outline)
        stroke = max(1, round(size / 14))
        draw.text((x, y), words, ink, typeface, stroke_width=stroke, stroke_fill=outline)
    return image


def watermark(image, rng):
    """A date in a corner, or faint words."""
    layer = Image.new("RGBA", image.size)
    typeface = font(rng, min(image.size) * rng.uniform(0.04, 0.09))
    if rng.random() < 0.4:
        words, ink = f"{rng.randint(1990, 2025)}/0{rng.randint(1, 9)}/14", (255, 140, 0, 255)
    else:
        words = phrase(rng, typeface, image.width * rng.uniform(0.3, 0.8))
        ink = (*[rng.choice([255, 128])] * 3, rng.randint(80, 180))
    x = (image.width - typeface.getlength(words)) * rng.choice([0.05, 0.5, 0.95])
    y = (image.height - 1.3 * typeface.size) * rng.choice([0.5, 0.97, 0.97])
    ImageDraw.Draw(layer).text((x, y), words, ink, typeface)
    return Image.alpha_composite(image.convert("RGBA"), layer).convert("RGB")


def screenshot(image, rng):
    screen = Image.new("RGB", (1000, 700), rng.choice(["white", "#eee", "#202428"]))
    draw = ImageDraw.Draw(screen)
    draw.rectangle((0, 0, 1000, 48), fill="#3b5998")
    for y in range(80, 680, 28):
        draw.text((20, y), "".join(rng.choices("etaoin shrdlu", k=22)), "grey", font_size=15)
    image = ImageOps.contain(image, (rng.randint(420, 740), rng.randint(380, 600)))
    screen.paste(image, (rng.randint(220, 980 - image.width), rng.randint(60, 690 - image.height)))
    return screen


def border(image, rng):
    margins = [round(side * rng.choice([0, rng.uniform(0.02, 0.25)])) for side in image.size]
    return ImageOps.expand(image, (margins[0] + 2, margins[1] + 2), rng.choice(["white", "black"]))


SINGLE = {
    "saved again": resave,
    "smaller": shrink,
    "half size, JPEG 15 to 40": low_quality,
    "enlarged": enlarge,
    "crop to 40 to 95%": crop(0.4, 0.95),
    "crop to 15 to 40%": crop(0.15, 0.4),
    "stretched crop": stretched_crop,
    "mirror": lambda image, rng: ImageOps.mirror(image),
    "quarter turn": lambda image, rng: image.rotate(rng.choice([90, 180, 270]), expand=True),
    "any angle": any_angle,
    "grey": lambda image, rng: image.convert("L").convert("RGB"),
    "colour and contrast": tone,
    "blur": blur,
    "sharpen": sharpen,
    "caption": caption,
    "watermark": watermark,
    "screenshot": screenshot,
    "border": border,
}


def _two_steps(rng):
    return rng.sample([name for name in SINGLE if name != "crop to 15 to 40%"], 2)


def pair(image, rng):
    first, second = _two_steps(rng)
    return SINGLE[second](SINGLE[first](image, rng), rng)


EDITS = {**SINGLE, "two of these": pair}


def edited(path, edit, seed):
    """The bytes of a JPEG file."""
    rng = random.Random(f"{seed}:{edit}")
    return saved(EDITS[edit](flat(path), rng), rng.randint(75, 95))


def steps_of(edit, seed):
    """The single edits that `edited` makes."""
    return [edit] if edit in SINGLE else _two_steps(random.Random(f"{seed}:{edit}"))
