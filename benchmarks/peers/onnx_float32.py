"""Encoders in float32 on ONNX Runtime, with Pillow, as other picture tools run them.

onnx_float32.py export siglip2 MODEL    our model, as Immich runs it
onnx_float32.py export vit-b32 MODEL    the shape of rclip's encoder, with random weights
onnx_float32.py index MODEL FOLDER
"""

import os
import sys
from pathlib import Path

import numpy as np
from PIL import Image

BATCH = 8


def export(name, out):
    import torch
    from transformers import CLIPVisionConfig, CLIPVisionModelWithProjection, SiglipVisionModel

    if name == "siglip2":
        model = SiglipVisionModel.from_pretrained(
            "google/siglip2-base-patch16-224", attn_implementation="eager"
        )
    else:
        config = CLIPVisionConfig(image_size=256, patch_size=32, attn_implementation="eager")
        model = CLIPVisionModelWithProjection(config)
    pixels = torch.zeros(BATCH, 3, *[model.config.image_size] * 2)
    axes = {"pixels": {0: "batch"}}
    torch.onnx.export(
        model.eval(), pixels, out, input_names=["pixels"], dynamic_axes=axes, dynamo=False
    )


def pixels_of(path, size):
    image = Image.open(path).convert("RGB").resize(size)
    return np.asarray(image, np.float32).transpose(2, 0, 1) / 127.5 - 1


def index(model, folder):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    size = session.get_inputs()[0].shape[2:]
    paths = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    for start in range(0, len(paths), BATCH):
        pixels = np.stack([pixels_of(path, size) for path in paths[start : start + BATCH]])
        session.run(None, {"pixels": pixels})


{"export": export, "index": index}[sys.argv[1]](*sys.argv[2:])
