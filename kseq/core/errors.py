"""The one exception that kseq raises for a user's mistake, and how its advice is worded."""

_KEYWORDS = {"from": "base"}
_in_command = False


class KseqError(ValueError):
    """Bad input or an impossible request. It is a `ValueError` that names the cause and remedy.

    >>> try:
    ...     kseq.load("absent.tflite")
    ... except kseq.KseqError as error:
    ...     print(error)
    There is no model at absent.tflite. Check the path, or use the bundled it-en or en-it.
    """


def advise_flags() -> None:
    """From now on, messages name the command's flags and not Python's keywords."""
    global _in_command
    _in_command = True


def option(flag: str, value: object = None) -> str:
    """An option as the user would type it: `--columns it,en`, or `columns='it,en'` in Python."""
    if _in_command:
        return f"--{flag}" if value is None or value is True else f"--{flag} {value}"
    return f"{_KEYWORDS.get(flag, flag)}={'' if value is None else repr(value)}"
