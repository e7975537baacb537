package kseq.core.screen;

import java.io.IOException;
import java.io.InputStream;

/** Where a model comes from. Both methods run off the UI thread. */
public interface ModelSource {
  String name();

  InputStream open() throws IOException;
}
