"""V3: minimum and maximum gradient features (Abdulsalam, equations 10 and 11)."""

import numpy as np

from lookalike.arrays import Floats
from lookalike.descriptors.surface import Surface


def min_max(surface: Surface) -> Floats:
    """8 values: the means of min(|Gx|, |Gy|) and max(|Gx|, |Gy|) over four gradient directions."""
    across, down, _ = surface.gradients
    return surface.means_by_direction(np.minimum(across, down), np.maximum(across, down))
