"""A float32 ViT-B/32 at 256 pixels on ONNX Runtime, the shape of rclip's encoder.

Its weights are random, so it serves for timing alone.

vit_b32.py export MODEL
vit_b32.py index MODEL FOLDER
"""

import os
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

SIDE = 256


def export(out):
    import torch
    from transformers import CLIPVisionConfig, CLIPVisionModelWithProjection

    config = CLIPVisionConfig(image_size=SIDE, patch_size=32, attn_implementation="eager")
    model, pixels = CLIPVisionModelWithProjection(config).eval(), torch.zeros(8, 3, SIDE, SIDE)
    axes = {"pixels": {0: "batch"}}
    torch.onnx.export(model, pixels, out, input_names=["pixels"], dynamic_axes=axes, dynamo=False)


def pixels_of(path):
    image = ImageOps.fit(Image.open(path).convert("RGB"), (SIDE, SIDE))
    return np.asarray(image, np.float32).transpose(2, 0, 1) / 127.5 - 1


def index(model, folder):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    paths = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    for start in range(0, len(paths), 8):
        session.run(None, {"pixels": np.stack(list(map(pixels_of, paths[start : start + 8])))})


{"export": export, "index": index}[sys.argv[1]](*sys.argv[2:])
