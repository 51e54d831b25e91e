import hashlib
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import save_file
from scenes import scene

from lookalike import ModelError
from lookalike.encoders.table import DEFAULT_MODEL, MODELS, SIGLIP, find_weights, load_encoder
from lookalike.encoders.weights import WEIGHTS, digest_in
from lookalike.pictures.decode import decode


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LOOKALIKE_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def copy(tmp_path, cache, monkeypatch):
    """A folder with the two files of a known model called `some/model`."""
    (folder := tmp_path / "copy").mkdir()
    for name in (WEIGHTS, SIGLIP.tokeniser):
        (folder / name).write_text(name)
    known = replace(SIGLIP, name="some/model", digest=digest_in(folder))
    monkeypatch.setitem(MODELS, known.name, known)
    return folder


def test_the_versions_that_stores_hold_stay_the_same():
    assert load_encoder(SIGLIP.name, "best").version == "bfb824a18699"
    assert load_encoder(SIGLIP.name, "fast").version == "2630be03e13f"


def test_a_copy_has_the_published_name_and_the_name_finds_the_copy(copy):
    encoder = load_encoder(copy, "best")
    assert (
        encoder.id == "some/model" and load_encoder(encoder.id, "best").version == encoder.version
    )
    assert find_weights(encoder.id).locate(SIGLIP.tokeniser) == copy / SIGLIP.tokeniser


def test_another_machine_uses_its_own_copy(copy, monkeypatch):
    sent = pickle.dumps(find_weights(copy))
    theirs = copy.rename(copy.with_name("theirs"))
    monkeypatch.setenv("LOOKALIKE_MODEL", str(theirs))
    assert pickle.loads(sent).locate(WEIGHTS) == theirs / WEIGHTS


def test_what_is_no_model_is_refused(tmp_path, cache):
    with pytest.raises(ModelError, match=r"no model 'siglip3'.*google/siglip2"):
        load_encoder("siglip3", "best")
    with pytest.raises(ModelError, match=r"has no model\.safetensors"):
        load_encoder(tmp_path, "best")
    (tmp_path / WEIGHTS).write_bytes(b"version https://git-lfs")
    with pytest.raises(ModelError, match="is damaged, or is not"):
        load_encoder(tmp_path, "best").prepare()


def test_sizes_come_from_the_configuration(model, tmp_path, monkeypatch):
    published = MODELS[DEFAULT_MODEL].locate(WEIGHTS)
    monkeypatch.setenv("LOOKALIKE_CACHE", str(tmp_path / "cache"))
    random, smaller = np.random.default_rng(0), {768: 48, 2304: 144, 3072: 64, 196: 36, 16: 8}
    with safe_open(published, "np") as file:
        names = [name for name in file.offset_keys() if name.startswith("vision")]
        shapes = {x: [smaller.get(n, n) for n in file.get_slice(x).get_shape()] for x in names}
    tensors = {x: random.standard_normal(shape, np.float32) / 8 for x, shape in shapes.items()}
    save_file(tensors, tmp_path / WEIGHTS)
    with pytest.raises(ModelError, match=r"config\.json"):
        load_encoder(tmp_path, "fast").prepare()
    sizes = {"hidden_size": 48, "num_attention_heads": 4, "num_hidden_layers": 3}
    sizes |= {"image_size": 48, "patch_size": 8}
    (tmp_path / "config.json").write_text(json.dumps({"vision_config": sizes}))
    encoder = load_encoder(tmp_path, "fast")
    assert encoder.id == str(tmp_path.resolve())
    assert encoder.embed_pictures([decode(scene(0))] * 2).shape == (2, 48)


class Hub(BaseHTTPRequestHandler):
    """Serves the small files whole, and stalls in the middle of the weights."""

    def do_HEAD(self):
        self.server.tokens.append(self.headers["Authorization"])
        self.send_response(200)
        self.send_header("X-Repo-Commit", SIGLIP.revision)
        self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
        self.send_header("Content-Length", "8" if WEIGHTS in self.path else "4")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"half")
        if WEIGHTS in self.path:
            self.server.stalled.set()
            self.rfile.read()


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_a_download_sends_no_token_and_ctrl_c_leaves_no_partial_file(tmp_path, cache):
    hub = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    hub.tokens, hub.stalled = [], threading.Event()
    threading.Thread(target=hub.serve_forever, daemon=True).start()
    env = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_TOKEN": "hf_expired"}
    env |= {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "0"}
    code = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"from lookalike.encoders.table import *; load_encoder('{SIGLIP.name}', 'best').prepare()"
    )
    with subprocess.Popen([sys.executable, "-c", code], env=os.environ | env) as process:
        assert hub.stalled.wait(60) and list(tmp_path.rglob("*.incomplete"))
        process.send_signal(signal.SIGINT)
    hub.shutdown()
    assert set(hub.tokens) == {None} and list(tmp_path.rglob(SIGLIP.tokeniser))
    assert not list(tmp_path.rglob("*.incomplete"))
