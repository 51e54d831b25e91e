"""Read HEIC and HEIF. Pillow is not told of the format: that is the host program's choice."""

from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

import numpy as np
import pillow_heif

from lookalike.pictures import deep
from lookalike.pictures.colours import SRGB, Coding
from lookalike.pictures.limits import check_pixels
from lookalike.pictures.raster import Raster, Request


def read(stream: IO[bytes], request: Request) -> Iterator[Raster]:
    """The primary picture, and then the others. The library turns them upright."""
    heif = pillow_heif.open_heif(stream, convert_hdr_to_8bit=False)
    order = sorted(range(len(heif)), key=lambda index: index != heif.primary_index)
    for index in request.page_indices(len(heif)):
        stored = heif[order[index]]
        check_pixels(*stored.size)
        profile, coding = stored.info.get("icc_profile"), coding_of(stored.info)
        if stored.info["bit_depth"] > 8:
            values = np.asarray(stored)[:, : stored.size[0]]
            samples = deep.Samples(
                values, 65535, profile, coding, False, stored.premultiplied_alpha
            )
            raster = deep.to_raster(samples, request, "heif")
        else:
            image = stored.to_pillow()
            image = image.convert("RGBA") if image.mode == "RGBa" else image
            raster = Raster(image, "heif", image.size, profile=profile, coding=coding)
        yield replace(raster, unseen=None) if len(heif) > 1 else raster


def coding_of(info: dict[str, Any]) -> Coding:
    """What the nclx box says. The library gives it only where there is no ICC profile."""
    if nclx := info.get("nclx_profile"):
        return Coding.of_cicp(nclx["color_primaries"], nclx["transfer_characteristics"])
    return SRGB
