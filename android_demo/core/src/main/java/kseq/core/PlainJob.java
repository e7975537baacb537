package kseq.core;

import java.util.Collections;

/** A sentence that no rule would touch. It skips the rules, only to save time. */
final class PlainJob extends Job {
  private final Profile profile;

  PlainJob(String sentence, Profile profile) {
    this.profile = profile;
    question = sentence;
  }

  static boolean suits(String text, Profile profile) {
    return (profile.scripts.isEmpty() || profile.scripts.contains("Latin"))
        && Text.size(text) <= SentenceJob.SHORT_BYTES
        && Rules.finds("plain", text)
        && !(profile.recase && LetterCase.of(text) != LetterCase.ORDINARY);
  }

  @Override
  void accept(Translation answer) {
    String text = answer.text;
    if (!Rules.finds("plain_answer", text)) {
      Masked unmasked = new Masked(question, Collections.emptyList());
      Source bare = new Source(unmasked, Collections.emptySet());
      text = Restore.tidy(text, Collections.emptySet(), bare);
      text = Restore.withoutNewNumbers(text, bare, profile.language);
    }
    double confidence = profile.confidence(question, answer);
    finish(new Translation(text, answer.score, answer.finished).asSentence(confidence));
  }
}
