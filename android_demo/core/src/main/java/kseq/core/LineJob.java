package kseq.core;

/** A line for a model that transduces, which reads it as it is. */
final class LineJob extends Job {
  private final Profile profile;

  LineJob(String line, Profile profile) {
    this.profile = profile;
    question = Text.normalize(line);
    if (question.isEmpty()) {
      finish(Translation.verbatim(line));
    }
  }

  @Override
  void accept(Translation answer) {
    finish(answer.asSentence(profile.confidence(question, answer)));
  }
}
