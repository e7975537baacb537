package kseq.app;

import android.content.Context;
import java.io.IOException;
import java.io.InputStream;
import kseq.core.screen.ModelSource;

/** The model that the build put among the assets. */
final class BundledModel implements ModelSource {
  private final Context application;

  BundledModel(Context context) {
    application = context.getApplicationContext();
  }

  @Override
  public String name() {
    return application.getString(R.string.bundled_model);
  }

  @Override
  public InputStream open() throws IOException {
    return application.getAssets().open("model.tflite");
  }
}
