"""Pictures with writing, and films, for tests."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

JAPANESE = Path("/usr/share/fonts/opentype/ipafont-gothic/ipag.ttf")


def latin_font(size):
    """Matplotlib, a dependency, ships this font on every system."""
    import matplotlib

    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), size)


def page_of(lines, size=(640, 480), font=None, top=30):
    """Black lines of writing on white, 40 pixels apart."""
    image = Image.new("RGB", size, "white")
    for number, line in enumerate(lines):
        ImageDraw.Draw(image).text((30, top + 40 * number), line, "black", font or latin_font(22))
    return image


def write_film(path, shots, codec="mp4v", size=(320, 240), rate=10):
    """A film of (PIL image, seconds) shots."""
    film = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*codec), rate, size)
    for image, seconds in shots:
        frame = np.asarray(image.convert("RGB").resize(size))[..., ::-1].copy()
        for _ in range(round(seconds * rate)):
            film.write(frame)
    film.release()
    return path


def mp4_box(kind, data):
    return (8 + len(data)).to_bytes(4) + kind + data


def with_user_data(film, boxes):
    """The bytes of an MP4 whose `moov` box comes last, with more user data in that box."""
    start = film.rindex(b"moov") - 4
    return film[:start] + mp4_box(b"moov", film[start + 8 :] + mp4_box(b"udta", boxes))


def write_pdf(path, pages):
    """A PDF with text of its own: one line on each page."""
    from matplotlib import rc_context
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    with rc_context({"pdf.fonttype": 42}), PdfPages(path) as document:
        for line in pages:
            figure = Figure((6, 4))
            figure.text(0.1, 0.5, line, size=14)
            document.savefig(figure)
    return path
