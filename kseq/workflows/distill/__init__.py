"""Sequence-level distillation: a teacher translates plain text into a corpus for a student."""

from kseq.workflows.distill.job import distill

__all__ = ["distill"]
