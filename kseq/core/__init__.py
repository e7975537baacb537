"""Errors, atomic files, format versions, and the types of results and options."""
