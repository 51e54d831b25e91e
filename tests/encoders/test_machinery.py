import numpy as np
import pytest

from lookalike import ModelError
from lookalike.encoders.build import is_faithful
from lookalike.encoders.cache import cached_array, cached_file
from lookalike.encoders.dense import Linear, dense, dense_int8, quantise_weights
from lookalike.encoders.graph import Graph
from lookalike.encoders.runtime import Session, onnxruntime, providers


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


def test_a_cached_array_is_mapped_and_refused_when_cut_short(tmp_path, monkeypatch):
    monkeypatch.setenv("LOOKALIKE_CACHE", str(tmp_path))
    assert isinstance(cached_array("table", lambda: np.arange(99)).base, np.memmap)
    (path,) = tmp_path.glob("*.npy")
    path.write_bytes(path.read_bytes()[:-8])
    with pytest.raises(ModelError, match="damaged; delete it"):
        cached_array("table", lambda: np.arange(99))


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_device_that_does_not_start_is_an_error_and_prints_nothing(monkeypatch, capfd):
    if "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        pytest.skip("CUDA may really start here")
    listed = ["CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: listed)
    graph = Graph()
    content = graph.serialise(graph("Abs", graph.input("input", np.float32, [1])))
    with pytest.raises(ModelError, match="device 'cuda'"):
        Session(content, "cuda")
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("device", ["abacus", "azure"])
def test_an_unknown_or_remote_device_is_refused(device):
    with pytest.raises(ModelError, match=r"has: .*cpu"):
        providers(device)
