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
    """A loaded graph with one input. Several threads may call it at once.

    Indexing runs one call on each core, which beats splitting each call over `threads`.

    Attributes:
        shape: The shape of the input.
        metadata: What the graph's makers noted in its file.

    Raises:
        ModelError: If the device is unknown or does not start. The processor never stands in.
    """

    def __init__(self, graph: Path | bytes, device: str = "cpu", threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.log_severity_level = 3
        wanted = providers(device)
        try:
            # Left to itself, the library prints to stdout and carries on with the processor.
            self._session = onnxruntime.InferenceSession(
                graph, options, providers=wanted, enable_fallback=False
            )
        except Exception as error:  # The library's errors have no common base.
            raise ModelError(f"cannot load the model on the device '{device}': {error}") from error
        if wanted[0] not in self._session.get_providers():
            raise ModelError(
                f"the device '{device}' did not start; check its drivers, or use --device cpu"
            )
        self.shape = tuple(self._session.get_inputs()[0].shape)
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
        self._input = self._session.get_inputs()[0].name

    def __call__(self, values: Array) -> Floats:
        """The graph's first output for a batch of inputs."""
        return self.outputs(values)[0]

    def outputs(self, values: Array) -> list[Floats]:
        """All of the graph's outputs for a batch of inputs."""
        return list(self._session.run(None, {self._input: values}))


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
