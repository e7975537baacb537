"""The one exception that kseq raises for a user's mistake."""


class KseqError(ValueError):
    """Bad input or an impossible request. The message names the cause and the remedy."""
