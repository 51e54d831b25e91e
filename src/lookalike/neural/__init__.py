"""Turn published weights into a cached ONNX graph, and run it."""
