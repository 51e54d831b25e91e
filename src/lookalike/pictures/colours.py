"""Convert colour that is tagged without an ICC profile to sRGB, and tone-map HDR."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from lookalike.arrays import Array

Primaries = tuple[float, ...]
"""The chromaticities x and y of white, red, green and blue, in the order of PNG's cHRM."""

_D65 = (0.3127, 0.3290)
SRGB_PRIMARIES: Primaries = (*_D65, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06)
_CICP_PRIMARIES: dict[int, Primaries] = {
    9: (*_D65, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046),  # BT.2020
    11: (0.314, 0.351, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060),  # Cinema P3
    12: (*_D65, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060),  # Display P3
}
_BRADFORD = np.array(
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)
_WHITE_NITS = 203  # ITU-R BT.2408: the white of paper in an HDR picture.
_KNEE = 0.6  # Light below this share of white is left as it is; highlights share the rest.


def _srgb_light(values: Array) -> Array:
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def _power_light(values: Array, gamma: float) -> Array:
    return values**gamma


def _pq_light(values: Array) -> Array:
    """SMPTE ST 2084."""
    root = values ** (32 / 2523)
    share = np.maximum(root - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * root)
    return np.asarray(share ** (8192 / 1305) * (10_000 / _WHITE_NITS))


def _hlg_light(values: Array) -> Array:
    """ITU-R BT.2100, on its reference screen of 1,000 nits."""
    upper = (np.exp((values - 0.55991073) / 0.17883277) + 0.28466892) / 12
    scene = np.where(values <= 0.5, values**2 / 3, upper)
    luminance = scene @ np.array([[0.2627], [0.6780], [0.0593]], np.float32)
    return np.asarray(scene * luminance**0.2 * (1000 / _WHITE_NITS))


_CICP_CURVES: dict[int, Callable[[Array], Array]] = {
    5: partial(_power_light, gamma=2.8),
    8: partial(_power_light, gamma=1.0),
    16: _pq_light,
    17: partial(_power_light, gamma=2.6),
    18: _hlg_light,
}
"""Browsers show the other curves of video as sRGB, and so do we."""


class Coding(NamedTuple):
    """What stored values mean. The defaults are sRGB.

    Attributes:
        primaries: The colours of white and of the three channels.
        to_light: From values between 0 and 1 to linear light, where 1 is the white of paper.
        is_narrow: Black and white are 16 and 235 of 255, as in video.
    """

    primaries: Primaries = SRGB_PRIMARIES
    to_light: Callable[[Array], Array] = _srgb_light
    is_narrow: bool = False

    @classmethod
    def of_cicp(cls, primaries: int, transfer: int, is_narrow: bool = False) -> Coding:
        """From the code points of ITU-T H.273, as in PNG's cICP and HEIF's nclx."""
        curve = _CICP_CURVES.get(transfer, _srgb_light)
        return cls(_CICP_PRIMARIES.get(primaries, SRGB_PRIMARIES), curve, is_narrow)

    @classmethod
    def of_gamma(cls, gamma: float, primaries: Primaries = SRGB_PRIMARIES) -> Coding:
        """From a power law. Programs write 2.2, and rounded primaries, where they mean sRGB."""
        is_sound = all(0 <= x <= 1 for x in primaries) and min(primaries[1::2]) > 0
        is_sound = is_sound and len(primaries) == len(SRGB_PRIMARIES)
        if not is_sound or np.allclose(primaries, SRGB_PRIMARIES, atol=0.01):
            primaries = SRGB_PRIMARIES
        is_srgb = abs(gamma - 2.2) < 0.1 or not 0.2 < gamma < 5
        return cls(primaries, _srgb_light if is_srgb else partial(_power_light, gamma=gamma))

    def to_srgb(self, values: Array) -> Array:
        """Convert (height, width, 3) floats between 0 and 1."""
        if self.is_narrow:
            values = ((values * 255 - 16) / 219).clip(0, 1)
        matrix = np.linalg.solve(_to_cones(SRGB_PRIMARIES), _to_cones(self.primaries))
        light = (self.to_light(values) @ matrix.T.astype(np.float32)).clip(0)
        if self.to_light in (_pq_light, _hlg_light):
            light = _with_highlights_compressed(light)
        light = light.clip(0, 1)
        curved = 1.055 * light ** (1 / 2.4) - 0.055
        return np.asarray(np.where(light <= 0.0031308, light * 12.92, curved))


SRGB = Coding()
ADOBE_RGB = Coding((*_D65, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06), partial(_power_light, gamma=2.2))


def _to_cones(primaries: Primaries) -> Array:
    """The matrix from linear RGB to Bradford's cone responses, in which white is (1, 1, 1)."""
    x, y = np.reshape(primaries, (4, 2)).T
    white, *channels = (_BRADFORD @ np.array([x / y, np.ones(4), (1 - x - y) / y])).T
    matrix = np.transpose(channels) / white[:, None]
    return np.asarray(matrix * np.linalg.lstsq(matrix, np.ones(3))[0])


def _with_highlights_compressed(light: Array) -> Array:
    """Reinhard's extended curve above the knee, which brings the brightest pixel to white."""
    brightest = light.max(axis=2, keepdims=True)
    above = np.maximum(brightest - _KNEE, 0) / (1 - _KNEE)
    peak = max(1.0, float(above.max()))
    shown = _KNEE + (1 - _KNEE) * above * (1 + above / peak**2) / (1 + above)
    return np.asarray(light * (shown / np.maximum(brightest, _KNEE)))
