package kseq.core;

import static java.lang.Math.min;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Translates real text with a model that knows only short, plain sentences. It follows kseq's
 * Python layer step by step, and tests/text/conformance.json holds both to the same answers.
 */
final class Layer {
  // Sentences between two reports of progress: few to show something soon, many to fill batches.
  private static final int FIRST_STRETCH = 16;
  private static final int LONGEST_STRETCH = 512;

  /** The bare model. */
  interface Model {
    List<Translation> translate(List<String> sentences);

    /** Its attention as it writes {@code target}, or null if it has none. */
    Attention attend(String source, String target);
  }

  final Profile profile;
  final Model model;

  Layer(Profile profile, Model model) {
    this.profile = profile;
    this.model = model;
  }

  /** {@code glossary} and {@code progress} may be null. */
  Translation translate(String text, Glossary glossary, Progress progress) {
    List<Job> jobs = jobs(Text.withoutLoneSurrogates(text), glossary);
    int[] asking = IntStream.range(0, jobs.size()).filter(i -> jobs.get(i).result == null).toArray();
    int start = 0;
    if (progress != null) {
      for (int done = FIRST_STRETCH; done < asking.length; done += min(done, LONGEST_STRETCH)) {
        run(jobs.subList(start, asking[done]));
        start = asking[done];
        progress.update(Job.join(jobs.subList(0, start)), done, asking.length);
      }
    }
    run(jobs.subList(start, jobs.size()));
    return Job.join(jobs);
  }

  private List<Job> jobs(String text, Glossary glossary) {
    if (profile.transduces) {
      if (glossary != null) {
        throw new IllegalArgumentException(
            "A transduce model gets each line as it is, so it takes no glossary.");
      }
      return Rules.findAll("line", text.replace("\0", "")).stream()
          .map(line -> new LineJob(line, profile))
          .collect(toList());
    }
    if (glossary == null && PlainJob.suits(text, profile)) {
      return Collections.singletonList(new PlainJob(text, profile));
    }
    Masked masked = Masker.mask(Text.respell(text, Rules.SPELLINGS), glossary, profile.scripts);
    List<String> pieces = new ArrayList<>();
    for (String line : Rules.findAll("masked_line", masked.text)) {
      for (String sentence : Splitter.sentences(line)) {
        pieces.addAll(Splitter.toFit(sentence, Source.MOST_BYTES));
      }
    }
    Set<String> verbatim =
        masked.spans.stream()
            .filter(span -> span.kind != Span.Kind.NUMBER && span.kind != Span.Kind.TERM)
            .map(span -> span.text)
            .filter(span -> !Rules.pattern("mark").matcher(span).lookingAt())
            .collect(toSet());
    return SentenceJob.allOf(this, masked.divide(pieces), verbatim, false);
  }

  /** Asks for all the sentences, and again for those that were cut or whose numbers changed. */
  private void run(List<Job> jobs) {
    List<Job> waiting = new ArrayList<>(jobs);
    waiting.removeIf(job -> job.question == null);
    while (!waiting.isEmpty()) {
      List<String> questions = waiting.stream().map(job -> job.question).collect(toList());
      Iterator<Translation> answers = model.translate(questions).iterator();
      waiting.forEach(job -> job.accept(answers.next()));
      waiting.removeIf(job -> job.question == null);
    }
  }
}
