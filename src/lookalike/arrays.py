"""Names for the array types that cross package borders."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Pixels = NDArray[Any]
"""uint8, shaped (height, width) or (height, width, channels)."""
Floats = NDArray[np.floating[Any]]
Rows = NDArray[np.integer[Any]]
"""Row numbers of a snapshot."""
Mask = NDArray[np.bool_]
