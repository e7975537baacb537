package kseq.core;

import java.nio.ByteBuffer;

/** All that the library asks of LiteRT. */
public interface Runner extends AutoCloseable {
  /** Runs a signature on its {@code text} and fills in its other tensors. */
  void run(Signature signature);

  @Override
  void close();

  /** Loads a model, or throws {@link IllegalArgumentException} as LiteRT's interpreter does. */
  interface Factory {
    Runner load(ByteBuffer model);
  }
}
