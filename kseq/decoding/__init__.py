"""Greedy search, sampling and beam search over any step function, and inference with them.

Each search is written once, in ops that keep static shapes static, and that one copy runs in
Keras, the SavedModel and the .tflite. B counts sentences, K hypotheses and V tokens.
"""
