"""The only ops that a kseq SavedModel may hold.

The stock TF Serving binary links them all: they are TensorFlow's plain CPU kernels, and three
from tensorflow-text. None calls Python, cuDNN or XLA. Names are added here and never removed,
since older exports must keep opening.
"""

_NAMES = """
AddN AddV2 All Any ArgMax AssignVariableOp BatchMatMulV2 BiasAdd BroadcastTo Cast ConcatV2 Const
Cumsum DisableCopyOnRead EnsureShape Equal Exp ExpandDims Fill FloorDiv FloorMod GatherNd GatherV2
Greater GreaterEqual Identity If Less LessEqual Log LogSoftmax LogicalAnd LogicalNot LogicalOr
LowerBound MatMul MatrixDiagV3 MatrixSetDiagV3 Max Maximum Mean MergeV2Checkpoints Min Minimum Mul
Neg NoOp NormalizeUTF8 NotEqual OnesLike Pack Pad PadV2 PartitionedCall Placeholder Pow Prod
RaggedTensorToTensor Range ReadVariableOp RealDiv ReduceJoin Relu Reshape RestoreV2 Rsqrt SaveV2
ScatterNd Select SelectV2 SentencepieceOp SentencepieceTokenizeOp Shape ShardedFilename Sigmoid Size
Slice Softmax Split SplitV Sqrt Square Squeeze StatefulPartitionedCall StatelessWhile
StaticRegexFullMatch StaticRegexReplace StridedSlice StringJoin StringLength StringStrip Sub Substr
Sum Tanh TensorListFromTensor TensorListGetItem TensorListReserve TensorListSetItem TensorListStack
TensorScatterUpdate Tile TopKV2 Transpose UnicodeTranscode Unique Unpack VarHandleOp Where While
ZerosLike
"""

SERVING_OPS = frozenset(_NAMES.split())
