import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from safetensors import safe_open
from samples import KINDS, drawn
from scenes import scene

from lookalike import ModelError
from lookalike.descriptors.meaning import Meaning
from lookalike.descriptors.table import model_for
from lookalike.encoders import towers, weights
from lookalike.encoders.batching import BATCH, Batcher
from lookalike.encoders.build import is_faithful
from lookalike.encoders.cache import cached_file
from lookalike.encoders.dense import Linear, dense, dense_int8, quantise_weights
from lookalike.encoders.graph import Graph
from lookalike.encoders.runtime import Session, providers
from lookalike.pictures.decode import decode

WORDS = ["a red bicycle", "Grüße, 世界! ", "  It's   A  DOG.", "x " * 100, "naïve café №5"]


def float32(tower):
    with safe_open(weights.locate(weights.WEIGHTS, None), "np") as file:
        session = Session(tower(file.get_tensor, False), threads=2)
    return lambda values: session(values[None])[0]


@pytest.mark.peers
def test_the_float32_image_tower_matches_transformers(model, plain_script, tmp_path):
    import faiss

    (tmp_path / "pictures").mkdir()
    for number, image in enumerate([scene(0), *(drawn(kind, 0) for kind in KINDS)]):
        image.save(tmp_path / "pictures" / f"{number}.png")
    plain_script("index", tmp_path / "pictures", tmp_path / "index")
    expected = faiss.read_index(str(tmp_path / "index")).reconstruct_n()
    pictures = [decode(path) for path in sorted((tmp_path / "pictures").iterdir())]
    tower = float32(towers.image_tower)
    found = [tower(np.asarray(Image.fromarray(p.rgb).resize((224, 224)))) for p in pictures]
    assert (expected * found).sum(1).min() > 0.999
    assert (expected * Meaning(model)(pictures)).sum(1).mean() > 0.97


@pytest.mark.peers
def test_tokens_and_the_float32_text_tower_match_transformers(model, plain_script, tmp_path):
    plain_script("words", tmp_path / "words.npz", *WORDS)
    expected, tower = np.load(tmp_path / "words.npz"), float32(towers.text_tower)
    tokens = [model.tokenise(words) for words in WORDS]
    np.testing.assert_array_equal(tokens, expected["tokens"])
    assert (expected["vectors"] * list(map(tower, tokens))).sum(1).min() > 0.999
    assert (expected["vectors"] * list(map(model.embed_text, WORDS))).sum(1).mean() > 0.98


def test_a_vector_depends_on_neither_batch_mates_nor_threads(model):
    pictures = [decode(scene(0)), decode(drawn(KINDS[0], 0)), decode(scene(1))]
    alone = Meaning(model)(pictures[1:2])[0]
    with ThreadPoolExecutor(12) as pool:
        together = np.vstack(list(pool.map(Meaning(model), zip(pictures * 4))))
    np.testing.assert_array_equal(together[1::3], [alone] * 4)
    assert Meaning(replace(model, threads=2))(pictures[1:2])[0] @ alone > 0.9999


def test_waiting_inputs_share_a_batch_and_its_failure():
    sizes, all_started = [], threading.Barrier(20)

    def run(values):
        sizes.append(len(values))
        time.sleep(0.02)
        return 1 / values if values.all() else 1 / 0

    def ask(number):
        all_started.wait()
        return batcher(np.array([number]))

    batcher = Batcher(run, slots=2)
    with ThreadPoolExecutor(20) as pool:
        futures = [pool.submit(ask, number) for number in range(20)]
    failed = [number for number, future in enumerate(futures) if future.exception()]
    assert 0 in failed and len(failed) <= BATCH == max(sizes) and sum(sizes) == 20
    assert all(futures[number].result() == 1 / number for number in set(range(20)) - set(failed))


def test_no_pair_of_weights_can_saturate_16_bits():
    levels, _ = quantise_weights(np.random.default_rng(0).uniform(0.5, 1, (64, 8)))
    assert 255 * np.abs(levels[0::2].astype(int) + levels[1::2]).max() < 2**15


@pytest.mark.parametrize(("fault", "keeps_int8"), [(0, True), (1, False)])
def test_int8_is_kept_only_where_it_agrees_with_float32(fault, keeps_int8):
    random = np.random.default_rng(0)
    weight, error = random.standard_normal((2, 32, 16))

    def write(int8):
        graph, layer = Graph(), Linear(weight + fault * int8 * error, np.zeros(16))
        x = graph.input("input", np.float32, [1, 32])
        y = dense_int8(graph, x, layer, "signed") if int8 else dense(graph, x, layer)
        return graph.serialise(graph("LpNormalization", y))

    probes = list(random.standard_normal((4, 32), np.float32))
    assert is_faithful(write, probes) == keeps_int8


def test_a_damaged_model_file_is_reported_and_left_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("LOOKALIKE_CACHE", str(tmp_path))
    path = cached_file("tower", "onnx", lambda: b"weights")
    path.write_bytes(b"weighty")
    with pytest.raises(ModelError, match="damaged; delete it"):
        cached_file("tower", "onnx", lambda: b"weights")
    assert path.read_bytes() == b"weighty"


def test_a_named_folder_gives_the_same_model(model):
    named = model_for("best", weights.locate(weights.WEIGHTS, None).parent)
    assert named.folder and named.version == model.version != model_for("fast").version


def test_a_folder_with_other_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("LOOKALIKE_CACHE", str(tmp_path / "cache"))
    with pytest.raises(ModelError, match=r"has no model\.safetensors"):
        model_for("best", tmp_path).load()
    (tmp_path / weights.WEIGHTS).write_bytes(b"version https://git-lfs")
    with pytest.raises(ModelError, match="is damaged, or is not"):
        model_for("best", tmp_path).load()


def test_without_network_or_model_the_error_names_classic(run, folder, tmp_path):
    empty = dict.fromkeys(["HF_HOME", "HF_HUB_CACHE", "LOOKALIKE_CACHE"], str(tmp_path / "empty"))
    result = run("index", folder, status=1, env=empty | {"HF_HUB_OFFLINE": "1"})
    assert "813 MB" in result.stderr and "--profile classic" in result.stderr.splitlines()[-1]


def test_later_runs_need_neither_the_network_nor_the_download(run, folder, model, tmp_path):
    model.embed_text("warm")
    empty = dict.fromkeys(["HF_HOME", "HF_HUB_CACHE"], str(tmp_path / "empty"))
    result = run("search", "--text", "art", "--in", folder, env=empty | {"HF_HUB_OFFLINE": "1"})
    assert len(result.stdout.splitlines()) == 6 and "Download" not in result.stderr


@pytest.mark.parametrize("device", ["abacus", "azure"])
def test_an_unknown_or_remote_device_is_refused(device):
    with pytest.raises(ModelError, match=r"has: .*cpu"):
        providers(device)
