"""The oldest TensorFlow Lite that has every op of a .tflite, at the version that the file names."""

from kseq.runtime.tflite_file import TfliteFile

_FLOOR = 7  # no export can need less: this release brought files with several signatures

# For each builtin code, the minor release of TensorFlow 2 that brought each version after the
# floor's. The facts are from TensorFlow's runtime_version.cc, for the ops that an export can hold.
_RELEASES = {
    0: {5: 13, 6: 23},  # ADD
    2: {4: 14, 5: 21},  # CONCATENATION
    6: {6: 18, 7: 21, 8: 22},  # DEQUANTIZE
    7: {4: 18, 5: 21},  # EMBEDDING_LOOKUP
    9: {10: 11, 11: 15, 12: 17, 13: 18, 14: 21},  # FULLY_CONNECTED
    18: {6: 11, 7: 13, 8: 23},  # MUL
    34: {5: 20},  # PAD
    36: {6: 13, 7: 15},  # GATHER
    39: {6: 12, 7: 15, 8: 22},  # TRANSPOSE
    45: {7: 14, 8: 14},  # STRIDED_SLICE
    47: {2: 12},  # EXP
    48: {3: 13},  # TOPK_V2
    53: {3: 8, 4: 9, 5: 12, 6: 15, 7: 17, 8: 21},  # CAST
    56: {3: 9},  # ARG_MAX
    58: {3: 13},  # LESS
    60: {5: 20},  # PADV2
    62: {3: 13},  # GREATER_EQUAL
    64: {3: 12, 4: 12},  # SELECT
    65: {6: 14, 7: 21},  # SLICE
    69: {3: 8},  # TILE
    71: {4: 13, 5: 21},  # EQUAL
    72: {4: 21},  # NOT_EQUAL
    73: {2: 15},  # LOG
    75: {2: 21},  # SQRT
    76: {3: 15},  # RSQRT
    83: {4: 13},  # PACK
    88: {5: 22},  # UNPACK
    90: {3: 13},  # FLOOR_DIV
    94: {4: 12},  # FILL
    95: {2: 13},  # FLOOR_MOD
    96: {2: 14},  # RANGE
    107: {4: 13, 5: 16},  # GATHER_ND
    123: {2: 12},  # SELECT_V2
    151: {1: 9, 2: 17, 3: 19, 4: 20, 5: 21, 6: 22},  # DYNAMIC_UPDATE_SLICE
}


def lowest_runtime(file: TfliteFile) -> str:
    """A version of TensorFlow Lite, such as "2.18"."""
    releases = (_RELEASES.get(code, {}).get(version, _FLOOR) for code, version in file.operators())
    return f"2.{max(releases, default=_FLOOR)}"
