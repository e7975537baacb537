package kseq.core;

/** A part of a text that a model must not change. */
final class Span {
  enum Kind {
    WORD('\ue010'), // takes part in the grammar: a URL, {name}
    POSITIONAL('\ue011'), // %s and {} are filled by position, so their order matters
    NUMBER('\ue012'),
    TERM('\ue013'),
    FOREIGN('\ue014'), // words in a script that the model never saw
    ORNAMENT('\ue015'), // takes no part in the grammar: emoji, <img>
    OPENING('\ue016'),
    CLOSING('\ue017'),
    ACCELERATOR('\ue018'), // the mark in _File and &File
    BREAK('\ue019'); // no sentence crosses it: a newline, <p>

    /** Stands for the span in masked text, and the rules know it. */
    final String mark;

    Kind(char mark) {
      this.mark = String.valueOf(mark);
    }
  }

  final Kind kind;
  final String text;

  Span(Kind kind, String text) {
    this.kind = kind;
    this.text = text;
  }
}
