package kseq.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The bare model. Each sentence goes to the fastest signature that it fits. */
final class Search {
  private static final int MOST_PADDING = 24; // tokens; with as many, a sentence is faster alone

  private final Metadata metadata;
  private final Runner runner;
  private final Tokenizer tokenizer; // null where the runner or the model cannot tokenize

  Search(Metadata metadata, Runner runner, Tokenizer tokenizer) {
    this.metadata = metadata;
    this.runner = runner;
    this.tokenizer = tokenizer;
  }

  /** Translates normalised sentences. {@code beforeCall} may throw, to give up. */
  List<Translation> translate(List<String> sentences, Runnable beforeCall) {
    List<Job> jobs = sentences.stream().map(Job::new).collect(toList());
    if (tokenizer != null && metadata.batches.stream().anyMatch(b -> b.rows <= jobs.size())) {
      beforeCall.run();
      countTokens(jobs);
      runInBatches(jobs, beforeCall);
    }
    for (Job job : jobs) {
      if (job.result == null) {
        beforeCall.run();
        runAlone(job);
      }
    }
    return jobs.stream().map(job -> job.result).collect(toList());
  }

  private void countTokens(List<Job> jobs) {
    Signature widest = metadata.batches.get(metadata.batches.size() - 1);
    List<Job> brief = jobs.stream().filter(job -> job.fits(widest)).collect(toList());
    int[] counts = tokenizer.count(brief.stream().map(job -> job.sentence).collect(toList()));
    for (int i = 0; i < counts.length; i++) {
      brief.get(i).tokens = counts[i];
    }
  }

  private void runInBatches(List<Job> jobs, Runnable beforeCall) {
    for (Signature signature : metadata.batches) {
      // A batch lasts as long as its longest translation, so like goes with like.
      List<Job> fitting =
          jobs.stream()
              .filter(job -> job.result == null && job.fits(signature))
              .filter(job -> signature.sourceTokens - job.tokens < MOST_PADDING)
              .sorted(Job.SHORTEST_FIRST)
              .collect(toList());
      for (int end = signature.rows; end <= fitting.size(); end += signature.rows) {
        beforeCall.run();
        run(signature, fitting.subList(end - signature.rows, end));
      }
    }
  }

  private void runAlone(Job job) {
    for (Signature signature : metadata.singles) {
      if (job.result == null && (job.fits(signature) || isLastResort(signature))) {
        run(signature, Collections.singletonList(job));
      }
    }
  }

  private void run(Signature signature, List<Job> rows) {
    for (int row = 0; row < rows.size(); row++) {
      signature.pack(row, rows.get(row).utf8);
    }
    runner.run(signature);
    for (int row = 0; row < rows.size(); row++) {
      if (signature.settles(row) || isLastResort(signature)) {
        rows.get(row).result = signature.unpack(row);
      }
    }
  }

  private static boolean isLastResort(Signature signature) {
    return signature.name.equals("translate");
  }

  private static final class Job {
    static final Comparator<Job> SHORTEST_FIRST =
        Comparator.<Job>comparingInt(job -> job.tokens).thenComparingInt(job -> job.utf8.length);

    final String sentence;
    final byte[] utf8;
    int tokens; // 0 unless they were counted
    Translation result;

    Job(String sentence) {
      this.sentence = sentence;
      utf8 = sentence.getBytes(UTF_8);
    }

    boolean fits(Signature signature) {
      return signature.fits(utf8.length, tokens);
    }
  }
}
