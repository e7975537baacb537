"""The two artifacts that ship: a .tflite and a SavedModel."""
