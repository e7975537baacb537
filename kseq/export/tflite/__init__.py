"""One .tflite that takes text and gives text."""
