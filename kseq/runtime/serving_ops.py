"""The only ops that a kseq SavedModel may hold.

The stock TF Serving binary links them all: they are TensorFlow's plain CPU kernels, and three
from tensorflow-text. None calls Python, cuDNN or XLA. Names are added here and never removed,
since older exports must keep opening.
"""

_NAMES = """
"""

SERVING_OPS = frozenset(_NAMES.split())
