package kseq.app;

import android.content.Context;
import java.io.IOException;
import java.io.InputStream;
import kseq.core.screen.ModelSource;

/** A model that the build put among the assets. */
final class BundledModel implements ModelSource {
  private final Context application;
  private final String asset;

  private BundledModel(Context context, String asset) {
    this.application = context.getApplicationContext();
    this.asset = asset;
  }

  static BundledModel forward(Context context) {
    return new BundledModel(context, "model.tflite");
  }

  /** The other direction, or null if the build has none. */
  static BundledModel reverse(Context context) {
    BundledModel model = new BundledModel(context, "reverse.tflite");
    try {
      model.open().close();
      return model;
    } catch (IOException absent) {
      return null;
    }
  }

  @Override
  public String name() {
    return application.getString(R.string.bundled_model);
  }

  @Override
  public InputStream open() throws IOException {
    return application.getAssets().open(asset);
  }
}
