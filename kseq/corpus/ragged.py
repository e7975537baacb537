"""Tell a note at the end of a row from a sentence that a stray tab or comma cut in two."""

from collections.abc import Sequence

_ENDS = tuple(".!?…。！？")


def ends_in_a_note(cells: Sequence[str], width: int, notes_are_common: bool) -> bool:
    """Whether a row with more than `width` cells still has its text in the usual places."""
    usual = [cell for cell in cells[:width] if any(map(str.isalpha, cell))]
    extra = [cell.strip() for cell in cells[width:]]
    if not all(cells[:width]) or any(cell.startswith(" ") for cell in usual):
        return False
    # The two sides of a pair begin and end alike, and the halves of a sentence seldom do.
    starts = {cell[0].isupper() for cell in usual if cell[0].lower() != cell[0].upper()}
    ends = {cell.rstrip().endswith(_ENDS) for cell in usual}
    if len(starts) > 1 or len(ends) > 1:
        return False
    return notes_are_common or (ends == {True} and not any(c.endswith(_ENDS) for c in extra))
