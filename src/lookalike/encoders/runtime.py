"""Run a graph on ONNX Runtime."""

import os
from pathlib import Path

from lookalike.arrays import Array, Floats
from lookalike.errors import ModelError

# Read once, when the library loads; without it the library reports usage to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

_CPU = "CPUExecutionProvider"


class Session:
    """Indexing runs one call on each core, which beats splitting each call over `threads`."""

    def __init__(self, graph: Path | bytes, device: str = "cpu", threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, providers=providers(device))

    def __call__(self, values: Array) -> Floats:
        vectors: Floats = self._session.run(None, {"input": values})[0]
        return vectors


def providers(device: str) -> list[str]:
    """The provider that `device` names, such as `cuda`, with the processor behind it."""
    installed = {
        name.removesuffix("ExecutionProvider").lower(): name
        for name in onnxruntime.get_available_providers()
        if not name.startswith("Azure")  # It calls remote services.
    }
    if device.lower() not in installed:
        raise ModelError(f"no device '{device}'; this ONNX Runtime has: {', '.join(installed)}")
    return list(dict.fromkeys([installed[device.lower()], _CPU]))
