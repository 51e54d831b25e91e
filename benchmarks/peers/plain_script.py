"""The script that a person would write: transformers, torch, Pillow, batches of 8, flat Faiss.

plain_script.py index FOLDER INDEX      embed a folder
plain_script.py search EXAMPLE INDEX    print the 20 nearest
plain_script.py embed PICTURE...        print the median seconds to embed one picture, warm
plain_script.py words OUT WORDS...      save the tokens and vectors of some words

PEER_MODEL names another model than SigLIP 2.
"""

import os
import statistics
import sys
import time
from pathlib import Path

import faiss
import numpy as np
import torch
from PIL import Image
from transformers import AutoModel, AutoProcessor

NAME = os.environ.get("PEER_MODEL", "google/siglip2-base-patch16-224")
model, processor = AutoModel.from_pretrained(NAME).eval(), AutoProcessor.from_pretrained(NAME)
torch.set_grad_enabled(False)


def opened(path):
    image = Image.open(path)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def embedded(paths):
    inputs = processor(images=[opened(path) for path in paths], return_tensors="pt")
    return torch.nn.functional.normalize(model.vision_model(**inputs).pooler_output).numpy()


def index(folder, out):
    paths = sorted(str(path) for path in Path(folder).rglob("*") if path.is_file())
    flat = faiss.IndexFlatIP(768)
    for start in range(0, len(paths), 8):
        flat.add(embedded(paths[start : start + 8]))
    faiss.write_index(flat, out)
    Path(f"{out}.txt").write_text("\n".join(paths))


def search(example, out):
    paths = Path(f"{out}.txt").read_text().splitlines()
    for row in faiss.read_index(out).search(embedded([example]), 20)[1][0]:
        print(paths[row])


def embed(*paths):
    seconds = []
    for path in paths:
        start = time.perf_counter()
        embedded([path])
        seconds.append(time.perf_counter() - start)
    print(statistics.median(seconds))


def words(out, *texts):
    # Both were trained on lower case, which transformers leaves to the caller for SigLIP 2.
    lower = [text.lower() for text in texts]
    inputs = processor(
        text=lower, padding="max_length", max_length=64, truncation=True, return_tensors="pt"
    )
    vectors = torch.nn.functional.normalize(model.text_model(inputs["input_ids"]).pooler_output)
    np.savez(out, tokens=inputs["input_ids"].numpy(), vectors=vectors.numpy())


{"index": index, "search": search, "embed": embed, "words": words}[sys.argv[1]](*sys.argv[2:])
