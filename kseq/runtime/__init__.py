"""Translating with an exported model. A .tflite needs LiteRT and no TensorFlow."""
