package kseq.host;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.util.Arrays;

/** Calls LiteRT's C API. Its functions return a status, and take indices as 64-bit size_t. */
final class LiteRt {
  private static final NativeLibrary LIBRARY = NativeLibrary.getInstance("LiteRt");

  private LiteRt() {}

  static void call(String function, Object... arguments) {
    int status = LIBRARY.getFunction("LiteRt" + function).invokeInt(arguments);
    if (status != 0) {
      throw new IllegalArgumentException("LiteRt" + function + " failed with status " + status);
    }
  }

  /** Calls a function that answers through a last argument. */
  static Pointer get(String function, Object... arguments) {
    var answer = new PointerByReference();
    Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
    all[arguments.length] = answer;
    call(function, all);
    return answer.getValue();
  }

  static long count(String function, Pointer owner) {
    return Pointer.nativeValue(get(function, owner));
  }

  static void destroy(String type, Pointer handle) {
    LIBRARY.getFunction("LiteRtDestroy" + type).invokeVoid(new Object[] {handle});
  }
}
