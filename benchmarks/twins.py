"""Seeded near twins that are no copies: forms, chats, labelled icons and the frames of a burst."""

import random

import cv2
import numpy as np
from edits import WORDS, font, phrase
from PIL import Image, ImageDraw


def forms(seed):
    """Two sheets of one template. From one digit to every field differs, or one is left blank."""
    rng = random.Random(f"form {seed}")
    width = rng.choice([700, 900, 1240])
    size, colour = width / rng.uniform(36, 64), tuple(rng.randbytes(3))
    typeface, rows = font(rng, size), rng.randint(4, 14)
    template = Image.new("RGB", (width, round(width * 1.41)), rng.choice(["white", "#f6f3ea"]))
    draw = ImageDraw.Draw(template)
    draw.rectangle((size * 3, size * 3, width - size * 3, size * 7), colour)
    draw.text((size * 4, size * 4), phrase(rng, typeface, width / 4), "white", font(rng, 2 * size))
    for row in range(rows):
        y = size * (10 + 2.2 * row)
        draw.line((size * 3, y - size / 2, width - size * 3, y - size / 2), "grey")
        draw.text((size * 3, y), phrase(rng, typeface, width / 3), "black", typeface)
    for row in range(rng.randint(0, 9)):
        y = size * (13 + 2.2 * rows + 1.5 * row)
        draw.text((size * 3, y), phrase(rng, typeface, width * 0.8), "black", typeface)
    fields = [f"{rng.uniform(10, 9999):.2f}" for _ in range(rows)]
    others, change = list(fields), rng.choice(["digit", "digit", "amount", "amount", "blank"])
    for row in rng.sample(range(rows), rng.choice([1, 1, 2, rows])):
        digit = str((int(fields[row][0]) + rng.randint(1, 9)) % 10) + fields[row][1:]
        others[row] = {"digit": digit, "amount": f"{rng.uniform(10, 9999):.2f}", "blank": ""}[
            change
        ]
    sheets = [template.copy(), template.copy()]
    for sheet, values in zip(sheets, (fields, others), strict=True):
        for row, value in enumerate(values):
            ImageDraw.Draw(sheet).text(
                (width * 0.7, size * (10 + 2.2 * row)), value, "black", typeface
            )
    return sheets


def chats(seed):
    """Two screenshots of one chat: with one more message, another last one, or one other word."""
    rng = random.Random(f"chat {seed}")
    width = rng.choice([480, 720])
    size, dark = width / rng.uniform(22, 30), rng.random() < 0.4
    typeface, bubble = font(rng, size), tuple(rng.randint(60, 200) for _ in range(3))

    def message():
        return rng.random() < 0.5, phrase(rng, typeface, width * rng.uniform(0.2, 0.7))

    def screen(messages):
        image = Image.new("RGB", (width, 2 * width), "#111" if dark else "#f4f0ea")
        draw = ImageDraw.Draw(image)
        draw.rectangle((0, 0, width, size * 4), bubble)
        draw.text((size * 3, size * 2), WORDS[seed % len(WORDS)].title(), "white", typeface)
        for row, (is_own, words) in enumerate(messages):
            length, y = typeface.getlength(words), size * (6 + 2.8 * row)
            x = width - length - 1.5 * size if is_own else 1.5 * size
            box = (x - size / 2, y - size / 2, x + length + size / 2, y + 1.7 * size)
            draw.rounded_rectangle(box, size / 2, bubble if is_own else "#333" if dark else "white")
            draw.text((x, y), words, "white" if dark or is_own else "black", typeface)
        return image

    messages = [message() for _ in range(rng.randint(4, 12))]
    is_own, words = messages[-1]
    reworded = (is_own, f"{words.rpartition(' ')[0]} {rng.randint(1, 99)}".strip())
    last = rng.choice([[messages[-1], message()], [message()], [reworded]])
    return [screen(messages), screen(messages[:-1] + last)]


def icons(drawing, seed):
    """One drawing with two different badges or labels, or with and without one."""
    rng = random.Random(f"icon {seed}")
    size = min(drawing.size) * rng.uniform(0.15, 0.3)
    x, y = (rng.uniform(0.1, 0.9) * (side - size) for side in drawing.size)
    colour, typeface = tuple(rng.randint(0, 180) for _ in range(3)), font(rng, size * 0.7)
    twins = [drawing.copy(), drawing.copy()]
    for image, sign in zip(twins[: rng.randint(1, 2)], rng.sample("+-x?!12AB", 2), strict=False):
        draw = ImageDraw.Draw(image)
        draw.rounded_rectangle((x, y, x + size, y + size), size / 2 * (seed % 2), colour)
        draw.text((x + size / 2, y + size / 2), sign, "white", typeface, anchor="mm")
    return twins


def signs(seed):
    """Two small signs of one family: the same plate, with another mark, pointer or row on it."""
    rng = random.Random(f"sign {seed}")
    plate, ink = (
        tuple(rng.randint(*levels) for _ in range(3))
        for levels in rng.sample([(0, 130), (150, 255)], 2)
    )
    margin, corner, outline = rng.randint(6, 50), rng.choice([0, 30, 128]), rng.choice([0, 8])
    style, side = (
        rng.choice(["letter", "pointer", "dots", "plate"]),
        rng.choice([32, 48, 64, 72, 128, 256]),
    )
    typeface, twins = font(rng, rng.uniform(50, 150)), []
    for variant, letter in enumerate(rng.sample("0368BCDEFGOPRS", 2)):
        image = Image.new("RGB", (256, 256), "white")
        draw = ImageDraw.Draw(image)
        radius = corner + 45 * variant * (style == "plate") * (-2 if corner > 100 else 1)
        draw.rounded_rectangle(
            (margin, margin, 256 - margin, 256 - margin), radius, plate, "black", outline
        )
        if style == "letter":
            draw.text((128, 128), letter, ink, typeface, anchor="mm")
        elif style == "pointer":
            tip = 128 + 128j + 55 * np.exp(1j * (seed + variant * rng.uniform(0.5, 2)))
            draw.line((128, 60, 128, 128, tip.real, tip.imag), ink, 6 + seed % 8)
        elif style == "dots":
            for place in rng.sample(range(9), 3 + variant):
                draw.circle((88 + place % 3 * 40, 88 + place // 3 * 40), 8 + seed % 8, ink)
        twins.append(image.resize((side, side), Image.Resampling.LANCZOS))
    return twins


def redrawn(drawing, seed):
    """One drawing, and the same with its lines a pixel or a few further in or out."""
    rng, pixels = np.random.default_rng(seed), np.asarray(drawing)
    y, x = np.indices(pixels.shape[:2], np.float32)
    knots, reach = rng.integers(6, 16), max(drawing.size) * rng.uniform(0.003, 0.008)
    wobble = cv2.resize(
        rng.normal(0, reach, (knots, knots, 2)), drawing.size, None, 0, 0, cv2.INTER_CUBIC
    )
    maps = np.float32([x + wobble[..., 0], y + wobble[..., 1]])
    return [
        drawing,
        Image.fromarray(cv2.remap(pixels, *maps, cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE)),
    ]


def burst(photograph, seed):
    """Two frames: something in view has moved, the hand may have shaken, and the noise is new."""
    rng = np.random.default_rng(seed)
    scene = np.asarray(photograph, np.float32)
    height, width = scene.shape[:2]
    y, x = np.indices((height, width), np.float32)
    # What moves is a place with detail, or nobody could tell.
    detail = cv2.blur(np.abs(cv2.Laplacian(scene.mean(2), cv2.CV_32F)), (25, 25))[20:-20, 20:-20]
    row, column = rng.choice(np.argwhere(detail >= np.quantile(detail, 0.8))) + 20
    radius, angle = width * rng.uniform(0.04, 0.2), rng.uniform(0, 2 * np.pi)
    distance = np.hypot(x - column, (y - row) / rng.uniform(1, 2))
    subject = np.clip((radius - distance) / rng.choice([2, radius / 2]), 0, 1)
    step, shake = width * rng.uniform(0.006, 0.06), rng.choice([0, 0.004, 0.015])
    corners = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    inner = corners + np.sign(corners.mean(0) - corners) * 2 * shake * width
    noise, frames = rng.uniform(0.5, 4), []
    for moved in (0, step):
        maps = (x + moved * subject * np.cos(angle), y + moved * subject * np.sin(angle))
        frame = cv2.remap(scene, *np.float32(maps), cv2.INTER_CUBIC, None, cv2.BORDER_REFLECT)
        held = inner + shake * width * (rng.uniform(-1, 1, 2) + rng.normal(0, 0.15, (4, 2)))
        view = cv2.getPerspectiveTransform(np.float32(held), corners)
        frame = cv2.warpPerspective(
            frame, view, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT
        )
        frame = frame * rng.uniform(0.97, 1.03) + rng.normal(0, noise, (height, width, 1))
        frames.append(Image.fromarray(frame.clip(0, 255).astype(np.uint8)))
    return frames
