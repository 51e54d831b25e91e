"""Line sketches traced from photographs, since no set of drawn ones is at hand."""

import cv2
import numpy as np
from PIL import Image

SIDE, PEN, STROKES = 448, 5, 25


def traced(path):
    """The longest edges of a picture, simplified and drawn with a thick pen on white."""
    image = Image.open(path).convert("L")
    scale = 0.9 * SIDE / max(image.size)
    grey = np.asarray(image.resize([round(side * scale) for side in image.size]))
    edges = cv2.Canny(cv2.GaussianBlur(grey, (0, 0), 3), 15, 40)
    lines = sorted(cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0], key=len)
    offset = (SIDE - np.array(grey.shape[::-1])) // 2
    strokes = [cv2.approxPolyDP(line, 1.5, True) + offset for line in lines[-STROKES:]]
    paper = np.full((SIDE, SIDE, 3), 255, np.uint8)
    return cv2.polylines(paper, strokes, True, (17, 17, 17), PEN, cv2.LINE_AA)
