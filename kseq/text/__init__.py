"""Text on its way to and from a model: subwords, sentences, protected spans. No TensorFlow."""
