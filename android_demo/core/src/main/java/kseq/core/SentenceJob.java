package kseq.core;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One sentence on its way through the model. */
final class SentenceJob extends Job {
  static final int SHORT_BYTES = 100; // one this short is not cut for its length

  private final Layer layer;
  private final Masked masked;
  private final Set<String> verbatim; // the spans of the whole text
  private final boolean lineGoesOn;
  private final Set<String> hiddenNumbers = new HashSet<>();
  private String before;
  private Masked body;
  private String after;
  private LetterCase letterCase;
  private Source source;
  private List<Job> parts; // of a sentence that the model cut

  private SentenceJob(Layer layer, Masked masked, Set<String> verbatim, boolean lineGoesOn) {
    this.layer = layer;
    this.masked = masked;
    this.verbatim = verbatim;
    this.lineGoesOn = lineGoesOn;
  }

  static List<Job> allOf(
      Layer layer, List<Masked> pieces, Set<String> verbatim, boolean lineGoesOn) {
    List<Job> jobs = new ArrayList<>();
    for (int next = 1; next <= pieces.size(); next++) {
      boolean goesOn =
          next < pieces.size()
              ? !pieces.get(next).text.startsWith(Span.Kind.BREAK.mark)
              : lineGoesOn;
      SentenceJob job = new SentenceJob(layer, pieces.get(next - 1), verbatim, goesOn);
      job.start();
      jobs.add(job);
    }
    return jobs;
  }

  private void start() {
    int foreignWords =
        masked.spans.stream()
            .filter(span -> span.kind == Span.Kind.FOREIGN)
            .mapToInt(span -> Rules.count("word", span.text))
            .sum();
    if (foreignWords > 0 && foreignWords > Rules.count("word", masked.text)) {
      finish(new Translation(masked.unmask(), 0, true).asSentence(0));
      return;
    }
    List<Masked> peeled = masked.peel();
    String words = peeled.get(1).text;
    if (!Rules.finds("word", words)) {
      finish(Translation.verbatim(masked.unmask()));
      return;
    }
    letterCase = layer.profile.recase ? LetterCase.of(words) : LetterCase.ORDINARY;
    before = peeled.get(0).unmask();
    body = new Masked(letterCase.setAside(words), peeled.get(1).spans);
    after = peeled.get(2).unmask();
    askHiding(Collections.emptySet());
    if (Text.size(source.text) > Source.MOST_BYTES) { // long numbers were counted as masked
      askHiding(source.numbers);
    }
  }

  @Override
  void accept(Translation answer) {
    if (parts != null) {
      waitingPart().accept(answer);
    } else if (answer.finished || !split()) {
      mend(answer);
      return;
    }
    if (waitingPart() == null) {
      finish(join(parts));
    } else {
      question = waitingPart().question;
    }
  }

  private void askHiding(Collection<String> numbers) {
    hiddenNumbers.addAll(numbers);
    source = new Source(body, hiddenNumbers);
    question = source.text;
  }

  private boolean split() {
    int size = Text.size(masked.text);
    List<String> pieces = Splitter.toFit(masked.text, size * 2 / 3);
    if (size > SHORT_BYTES && pieces.size() > 1) {
      parts = allOf(layer, masked.divide(pieces), verbatim, lineGoesOn);
    }
    return parts != null;
  }

  private Job waitingPart() {
    return parts.stream().filter(part -> part.question != null).findFirst().orElse(null);
  }

  private void mend(Translation answer) {
    String language = layer.profile.language;
    String text = Restore.tidy(answer.text, verbatim, source);
    Set<String> changed = Restore.numbersToHide(text, source, language);
    if (!changed.isEmpty()) {
      askHiding(changed);
      return;
    }
    text = Restore.withoutNewNumbers(text, source, language);
    text = write(Restore.withAllPlaceholders(text, source.hidden));
    boolean needsSpace =
        lineGoesOn
            && Rules.finds("unspaced_end", body.text)
            && !Rules.finds("unspaced_end", text)
            && !Rules.finds("space_end", after);
    double confidence = source.fits ? layer.profile.confidence(source.text, answer) : 0;
    Translation sentence =
        new Translation(text, answer.score, answer.finished && source.fits).asSentence(confidence);
    Translation tail = Translation.verbatim(needsSpace ? after + " " : after);
    finish(Translation.join(Arrays.asList(Translation.verbatim(before), sentence, tail)));
  }

  /** Gives a mended answer its case, its spans and its tags. */
  private String write(String text) {
    List<Unit> units = Unit.allOf(text);
    if (units.isEmpty()) {
      return source.tags.stream().map(tag -> tag.span.text).collect(joining());
    }
    Markup markup = source.tags.isEmpty() ? null : placeTags(text, units);
    StringBuilder written = new StringBuilder();
    for (int index = 0; index < units.size(); index++) {
      Unit unit = units.get(index);
      String word =
          Text.replace(
              Rules.pattern("placeholder"),
              letterCase.restore(unit.text),
              placeholder -> source.hidden.get(placeholder.group()).text);
      written.append(unit.gap);
      written.append(markup == null ? word : markup.before[index] + word + markup.after[index]);
    }
    return written.toString();
  }

  private Markup placeTags(String text, List<Unit> units) {
    Attention attention = layer.model.attend(source.text, text);
    return new Markup(source.tags, Unit.allOf(source.text), units, attention);
  }
}
