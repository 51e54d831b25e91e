"""What the detail view shows of one picture."""

import base64

import cv2
import numpy as np

from lookalike.descriptors.rays import count_on_rays, edge_map
from lookalike.pictures.decode import Source, decode
from lookalike.pictures.preview import encode_jpeg

_VIEW_SIDE, _BINS = 1280, 64


def details_of(source: Source) -> dict[str, object]:
    picture = decode(source, side=_VIEW_SIDE)
    edges = edge_map(picture)
    channels = dict(
        zip(("red", "green", "blue", "grey"), (*cv2.split(picture.rgb), picture.grey), strict=True)
    )
    counts = {
        name: cv2.calcHist([x], [0], None, [_BINS], [0, 256]).ravel()
        for name, x in channels.items()
    }
    return {
        "width": picture.size[0],
        "height": picture.size[1],
        "view": _data_url("jpeg", encode_jpeg(picture.rgb)),
        "edges": _data_url(
            "png", cv2.imencode(".png", np.where(edges, 0, 255).astype(np.uint8))[1].tobytes()
        ),
        "rays": count_on_rays(edges).astype(int).tolist(),
        "histograms": {
            name: (x.astype(float) / x.sum()).round(5).tolist() for name, x in counts.items()
        },
    }


def _data_url(format: str, data: bytes) -> str:
    return f"data:image/{format};base64,{base64.b64encode(data).decode()}"
