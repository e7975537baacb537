package kseq.host;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import kseq.core.TensorRunner;

/** Runs a model through the libLiteRt.so of ai-edge-litert 2.4. Other versions' ABIs differ. */
final class NativeRunner implements TensorRunner {
  private static final int CPU = 1;
  private static final int ALIGNMENT = 64; // bytes, which LiteRT asks of memory that it is lent
  private static final int TENSOR_TYPE_BYTES = 72;

  /** Inputs or outputs: their handles in the order that LiteRT takes them, and their memory. */
  private record Side(Pointer[] handles, Map<String, ByteBuffer> memory) {}

  /** A signature's place in the model, and its buffers. */
  private record Buffers(long index, Side inputs, Side outputs) {}

  private final Deque<Runnable> cleanups = new ArrayDeque<>();
  private final Map<String, Buffers> buffers = new HashMap<>();
  private final ByteBuffer content; // LiteRT reads it in place, so it must stay mapped
  private final Pointer environment;
  private final Pointer model;
  private final Pointer compiled;

  NativeRunner(ByteBuffer content) {
    this.content = content;
    environment = own("Environment", LiteRt.get("CreateEnvironment", 1, logOnlyErrors()));
    Pointer address = Native.getDirectBufferPointer(content);
    long size = content.capacity();
    model = own("Model", LiteRt.get("CreateModelFromBuffer", environment, address, size));
    Pointer options = own("Options", LiteRt.get("CreateOptions"));
    LiteRt.call("SetOptionsHardwareAccelerators", options, CPU);
    compiled = own("CompiledModel", LiteRt.get("CreateCompiledModel", environment, model, options));
  }

  @Override
  public void runSignature(Map<String, Object> inputs, Map<String, Object> outputs, String name) {
    Buffers bound = buffers.computeIfAbsent(name, this::allocate);
    inputs.forEach((key, from) -> write(from, bound.inputs.memory.get(key)));
    Pointer[] in = bound.inputs.handles;
    Pointer[] out = bound.outputs.handles;
    LiteRt.call(
        "RunCompiledModel", compiled, bound.index, (long) in.length, in, (long) out.length, out);
    outputs.forEach((key, to) -> read(bound.outputs.memory.get(key), to));
  }

  @Override
  public void close() {
    while (!cleanups.isEmpty()) {
      cleanups.pop().run();
    }
  }

  /** A LiteRtEnvOption. Without it, a dozen lines about accelerators bury the user's warnings. */
  private static Memory logOnlyErrors() {
    var option = new Memory(24);
    option.setLong(0, 25); // tag: the least severity to log
    option.setLong(8, 2); // type: integer
    option.setLong(16, 3); // value: error
    return option;
  }

  private Buffers allocate(String name) {
    for (long index = 0; index < LiteRt.count("GetNumModelSignatures", model); index++) {
      Pointer signature = LiteRt.get("GetModelSignature", model, index);
      if (LiteRt.get("GetSignatureKey", signature).getString(0).equals(name)) {
        return new Buffers(
            index, allocate(signature, index, "Input"), allocate(signature, index, "Output"));
      }
    }
    throw new IllegalArgumentException("The model has no signature " + name);
  }

  /** LiteRT works in Java's own memory, so that a run takes only one native call. */
  private Side allocate(Pointer signature, long index, String side) {
    var handles = new Pointer[(int) LiteRt.count("GetNumSignature" + side + "s", signature)];
    var byName = new HashMap<String, ByteBuffer>();
    for (long i = 0; i < handles.length; i++) {
      String name = LiteRt.get("GetSignature" + side + "Name", signature, i).getString(0);
      Pointer tensor = LiteRt.get("GetSignature" + side + "TensorByIndex", signature, i);
      var type = new Memory(TENSOR_TYPE_BYTES);
      LiteRt.call("GetRankedTensorType", tensor, type);
      Pointer needs =
          LiteRt.get("GetCompiledModel" + side + "BufferRequirements", compiled, index, i);
      long size = LiteRt.count("GetTensorBufferRequirementsBufferSize", needs);
      // There is room after the tensor too, since XNNPACK may read a little past its end.
      var memory = ByteBuffer.allocateDirect((int) size + 3 * ALIGNMENT).alignedSlice(ALIGNMENT);
      Pointer address = Native.getDirectBufferPointer(memory);
      Pointer buffer = LiteRt.get("CreateTensorBufferFromHostMemory", type, address, size, null);
      handles[(int) i] = own("TensorBuffer", buffer);
      byName.put(name, memory.limit((int) size).order(ByteOrder.nativeOrder()));
    }
    return new Side(handles, byName);
  }

  // These two move a buffer's position, as the interpreter on Android does.
  private static void write(Object from, ByteBuffer to) {
    if (from instanceof IntBuffer ints) {
      to.asIntBuffer().put(ints);
    } else {
      to.asFloatBuffer().put((FloatBuffer) from);
    }
  }

  private static void read(ByteBuffer from, Object to) {
    if (to instanceof IntBuffer ints) {
      ints.put(from.asIntBuffer());
    } else {
      ((FloatBuffer) to).put(from.asFloatBuffer());
    }
  }

  private Pointer own(String type, Pointer handle) {
    cleanups.push(() -> LiteRt.destroy(type, handle));
    return handle;
  }
}
