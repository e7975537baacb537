"""Scores, their significance, and plots. No TensorFlow."""
