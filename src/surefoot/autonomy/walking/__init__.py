"""Runs a learned walking policy from its ONNX file and its description."""
