"""BLEU and chrF, and plots. No TensorFlow."""
