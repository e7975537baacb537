"""Ids and limits that every kseq model, search and export agrees on."""

PAD, START, END, UNKNOWN = 0, 1, 2, 3

MAX_TOKENS = 128  # a side, its end token included
SHORT_TOKENS = 24  # the same for a source, in a .tflite's short signatures
MAX_SOURCE_BYTES = 511  # a .tflite's 512-byte buffer, less the zero that ends the text
MAX_TARGET_BYTES = 1024
