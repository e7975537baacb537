"""Translate whole files: catalogues, subtitles and prose. Only their text changes."""
