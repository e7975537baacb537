"""Whole jobs, called by `kseq.*` and the commands alike."""
