package kseq.core;

import java.io.IOException;

/** Why a file cannot serve as a model. The message is meant for the user. */
public final class ModelException extends IOException {
  private static final long serialVersionUID = 1;

  private ModelException(String message, Throwable cause) {
    super(message, cause);
  }

  static ModelException notTflite() {
    return new ModelException(
        "This file is not a .tflite model. Choose one that kseq exported.", null);
  }

  static ModelException foreign() {
    return new ModelException("This is a .tflite model, but not one that kseq exported.", null);
  }

  static ModelException damaged(Throwable cause) {
    return new ModelException("This file is truncated or damaged. Copy or export it again.", cause);
  }

  static ModelException refused(Throwable cause) {
    return new ModelException(
        "This model is intact, but this version of LiteRT cannot run it: " + cause.getMessage(),
        cause);
  }

  static ModelException noRuntime(Throwable cause) {
    return new ModelException(
        "LiteRT's native library did not load. Install a build for this device's processor.",
        cause);
  }

  static ModelException newer(int version, int newestKnown) {
    return new ModelException(
        "This model has format version " + version + ", and this app reads up to " + newestKnown
            + ". Update the app to open it.",
        null);
  }
}
