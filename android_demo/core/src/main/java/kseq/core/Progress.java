package kseq.core;

/** Follows a long translation. It is called on the thread that translates. */
public interface Progress {
  /** Gives the translation of the first {@code done} sentences, while others remain. */
  void update(Translation soFar, int done, int total);

  /** Asked before each call of the model. True ends the translation with an exception. */
  default boolean isCancelled() {
    return false;
  }
}
