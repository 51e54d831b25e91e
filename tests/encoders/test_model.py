import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from safetensors import safe_open
from samples import KINDS, drawn
from scenes import scene

from lookalike.encoders import towers
from lookalike.encoders.build import build_token_table
from lookalike.encoders.runtime import Session
from lookalike.encoders.siglip import Siglip
from lookalike.encoders.sizes import Sizes
from lookalike.encoders.table import DEFAULT_MODEL, MODELS, SIGLIP, load_encoder
from lookalike.encoders.weights import WEIGHTS
from lookalike.pictures.decode import decode

WORDS = [
    "a red bicycle",
    "Grüße, 世界!",
    "It's A DOG.",
    " ".join("x" * 100),
    "naïve café №5",
    "Ein Mädchen läuft über die Straße",
    "一只在草地上奔跑的狗",
]


def float32(tower, name):
    with safe_open(MODELS[name].locate(WEIGHTS), "np") as file:
        session = Session(tower(file.get_tensor, Sizes(), False), threads=2)
    return lambda values: session(values[None])[0]


@pytest.mark.peers
@pytest.mark.parametrize("name", MODELS)
def test_the_float32_image_tower_matches_transformers(name, plain_script, tmp_path, monkeypatch):
    import faiss

    monkeypatch.setenv("PEER_MODEL", name)
    (tmp_path / "pictures").mkdir()
    for number, image in enumerate([scene(0), *(drawn(kind, 0) for kind in KINDS)]):
        image.save(tmp_path / "pictures" / f"{number}.png")
    plain_script("index", tmp_path / "pictures", tmp_path / "index")
    expected = faiss.read_index(str(tmp_path / "index")).reconstruct_n()
    pictures = [decode(path) for path in sorted((tmp_path / "pictures").iterdir())]
    tower = float32(towers.image_tower, name)
    resampling = Image.BICUBIC if name == SIGLIP.name else Image.BILINEAR
    pixels = [Image.fromarray(p.rgb).resize((224, 224), resampling) for p in pictures]
    assert (expected * [tower(np.asarray(x)) for x in pixels]).sum(1).min() > 0.999
    assert (expected * load_encoder(name, "best").embed_pictures(pictures)).sum(1).mean() > 0.97


@pytest.mark.peers
@pytest.mark.parametrize("name", MODELS)
def test_tokens_and_the_float32_text_tower_match_transformers(
    name, plain_script, tmp_path, monkeypatch
):
    monkeypatch.setenv("PEER_MODEL", name)
    plain_script("words", tmp_path / "words.npz", *WORDS)
    expected, tower = np.load(tmp_path / "words.npz"), float32(towers.text_tower, name)
    model, table = Siglip(MODELS[name]), build_token_table(MODELS[name])
    tokens = [model.tokenise(words) for words in WORDS]
    np.testing.assert_array_equal(tokens, expected["tokens"])
    assert (expected["vectors"] * [tower(table[x]) for x in tokens]).sum(1).min() > 0.999
    assert (expected["vectors"] * model.embed_words(WORDS)).sum(1).mean() > 0.98


def test_a_vector_depends_on_neither_batch_mates_nor_threads(model):
    embed = pickle.loads(pickle.dumps(load_encoder(DEFAULT_MODEL, "best"))).embed_pictures
    pictures = [decode(scene(0)), decode(drawn(KINDS[0], 0)), decode(scene(1))]
    alone = embed(pictures[1:2])[0]
    with ThreadPoolExecutor(12) as pool:
        together = np.vstack(list(pool.map(embed, zip(pictures * 4))))
    np.testing.assert_array_equal(together[1::3], [alone] * 4)
    np.testing.assert_array_equal(embed([*pictures, *pictures[:2]])[1::3], [alone] * 2)
    threaded = load_encoder(DEFAULT_MODEL, "best", threads=2)
    assert threaded.embed_pictures(pictures[1:2])[0] @ alone > 0.9999


def test_without_network_or_model_the_error_names_classic(run, folder, tmp_path):
    empty = dict.fromkeys(["HF_HOME", "HF_HUB_CACHE", "LOOKALIKE_CACHE"], str(tmp_path / "empty"))
    result = run("index", folder, status=1, env=empty | {"HF_HUB_OFFLINE": "1"})
    assert MODELS[DEFAULT_MODEL].size in result.stderr
    assert "--profile classic" in result.stderr.splitlines()[-1]


def test_later_runs_need_neither_the_network_nor_the_download(run, folder, model, tmp_path):
    load_encoder(DEFAULT_MODEL, "best").embed_words(["warm"])
    empty = dict.fromkeys(["HF_HOME", "HF_HUB_CACHE"], str(tmp_path / "empty"))
    result = run("search", "--text", "art", "--in", folder, env=empty | {"HF_HUB_OFFLINE": "1"})
    assert len(result.stdout.splitlines()) == 6 and "Download" not in result.stderr
