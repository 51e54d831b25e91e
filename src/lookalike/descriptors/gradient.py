"""V2: first-order gradient features (Abdulsalam, equations 7 to 9)."""

import numpy as np

from lookalike.arrays import Floats
from lookalike.descriptors.surface import Surface


def gradient(surface: Surface) -> Floats:
    """12 values: the means of |Gx|, |Gy| and G, each split over four gradient directions.

    Vertical stripes fill only the first (|Gx| at 0 degrees) and the ninth (G at 0 degrees).
    """
    across, down, _ = surface.gradients
    return surface.means_by_direction(across, down, np.sqrt(across * across + down * down))
