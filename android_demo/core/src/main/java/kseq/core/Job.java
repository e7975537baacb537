package kseq.core;

import static java.util.stream.Collectors.toList;

import java.util.List;

/** Work on one sentence. It says what to ask the model, so that many questions can be batched. */
abstract class Job {
  /** The sentence to ask for next, or null once there is a {@link #result}. */
  String question;

  Translation result;

  /** Takes the model's answer to {@link #question}. */
  abstract void accept(Translation answer);

  final void finish(Translation result) {
    this.result = result;
    question = null;
  }

  static Translation join(List<Job> jobs) {
    return Translation.join(jobs.stream().map(job -> job.result).collect(toList()));
  }
}
