"""gettext catalogues."""

from collections.abc import Iterator

import polib

from kseq.core.errors import KseqError
from kseq.corpus.columns import Column, choose
from kseq.corpus.languages import language_code
from kseq.corpus.report import Pair, Report
from kseq.corpus.streams import MAX_DOCUMENT_BYTES, File
from kseq.text.normalize import normalize


def read_po(file: File, request: Pair | None, report: Report) -> Iterator[Pair]:
    # Normalised first, because polib ends a line at U+2028 too.
    text = "".join(normalize(line) + "\n" for line in file.lines(MAX_DOCUMENT_BYTES))
    try:
        catalogue = polib.pofile(text, encoding="utf-8")
    except OSError as error:
        raise KseqError(
            f"{file} is not a valid gettext catalogue ({error}). Check it with msgfmt."
        ) from None
    metadata = catalogue.metadata
    columns = [
        Column("msgid", "source", language_code(metadata.get("X-Source-Language", "en"))),
        Column("msgstr", "target", language_code(metadata.get("Language", ""))),
    ]
    source, target = choose(columns, request, report)

    for entry in catalogue:
        if entry.obsolete or entry.fuzzy or not entry.translated():
            reason = "obsolete" if entry.obsolete else "fuzzy" if entry.fuzzy else "untranslated"
            report.skip(reason, f"line {max(entry.linenum or 1, 1)}")
            continue
        forms = list(entry.msgstr_plural.values()) or [entry.msgstr]
        pairs = [(entry.msgid, forms[0])]
        if len(forms) == 2:  # among more forms, none is simply "the plural"
            pairs.append((entry.msgid_plural, forms[1]))
        yield from ((pair[source], pair[target]) for pair in pairs)
