"""The 256-bin grey histogram (Paik et al. 2008, section 3.2)."""

import numpy as np

from lookalike.arrays import Floats
from lookalike.descriptors.rays import paper_grey
from lookalike.pictures.picture import Picture


def grey_histogram(picture: Picture) -> Floats:
    """The share of the 100 x 100 pixels at each grey level, from white (0) to black (255)."""
    grey = picture.shared(paper_grey)
    return np.bincount(grey.ravel(), minlength=256)[::-1] / grey.size
