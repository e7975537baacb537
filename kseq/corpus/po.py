"""gettext catalogues."""

from collections.abc import Iterator

import polib

from kseq.core.errors import KseqError
from kseq.corpus.columns import choose
from kseq.corpus.languages import language_code
from kseq.corpus.names import Column
from kseq.corpus.plurals import form_for_one, plural_pairs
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
        Column(
            "msgid", "source", language_code(metadata.get("X-Source-Language", "en"), declared=True)
        ),
        Column("msgstr", "target", language_code(metadata.get("Language", ""), declared=True)),
    ]
    source, target = choose(columns, request, report)
    one = form_for_one(metadata.get("Plural-Forms", ""))

    for entry in catalogue:
        place = f"line {max(entry.linenum or 1, 1)}"
        if entry.obsolete or entry.fuzzy or not entry.translated():
            reason = "obsolete" if entry.obsolete else "fuzzy" if entry.fuzzy else "untranslated"
            report.skip(reason, place)
            continue
        pairs = [(entry.msgid, entry.msgstr)]
        if forms := [form for _, form in sorted(entry.msgstr_plural.items())]:
            pairs = plural_pairs(entry.msgid, entry.msgid_plural, forms, one)
            if len(pairs) < (2 if len(forms) == 2 else 1):
                report.skip("singular without a form of its own", place)
        yield from ((pair[source], pair[target]) for pair in pairs)
