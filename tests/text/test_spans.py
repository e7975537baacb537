import pytest
from hypothesis import given
from hypothesis import strategies as st

from kseq.text.normalize import PLACEHOLDERS
from kseq.text.spans import Kind, mask, peel

EXAMPLES = {
    Kind.WORD: [
        *("https://example.org/a?b=1&c=%20#d", "http://example.org/Po_(fiume)", "www.example.org"),
        *("example.com/a", "an.na+x@example.co.uk", "@anna", "#estate", "`ls -l`", PLACEHOLDERS[3]),
        *("%(n)d", "%1$s", "%1", "%%", "%PATH%", "$HOME", "${x}", "{0}", "{name}"),
        *("{{ x }}", "{n, plural, one {# a} other {# b}}", "&amp;", "&#233;"),
    ],
    Kind.POSITIONAL: ["%s", "%-5.2f", "%lld", "%@", "{}", "{:>3}"],
    Kind.NUMBER: ["7", "-3,5", "1.000.000", "12:30", "3/4/2021", "A320", "½", "٤٢"],
    Kind.ORNAMENT: ["👍🏽", "👩‍👩‍👧", "🇮🇹", "1️⃣", "❤️", '<img src="a.png">', "<x/>", "<!-- c -->"],
    Kind.BREAK: ["\r\n", "\u2028", "<br/>", '<P class="x">', "</li>"],
}


@pytest.mark.parametrize(
    ("kind", "text"), [(kind, text) for kind, texts in EXAMPLES.items() for text in texts]
)
def test_a_span_is_found_whole_without_the_punctuation_around_it(kind, text):
    for frame in ("Ecco {}.", "Ecco ({}), vedi"):
        masked = mask(frame.format(text))
        assert [span.text for span in masked.spans] == [text]
        assert masked.text == frame.format(kind)


@pytest.mark.parametrize(
    "pair",
    [
        *("<b>|</B>", '<a href="https://example.org" title="a > b. C">|</a>', "<0>|</0>"),
        *("*|*", "**|**", "_|_", "~~|~~", "[|](a_(b))", "![|](a.png)", "[url=x]|[/url]"),
    ],
)
def test_tags_are_a_pair_only_with_their_partner(pair):
    opening, closing = pair.split("|")
    masked = mask(f"Ecco {opening}qui{closing}.")
    assert masked.text == f"Ecco {Kind.OPENING}qui{Kind.CLOSING}."
    assert [span.text for span in masked.spans] == [opening, closing]
    assert mask(f"Ecco qui{closing}.").text == f"Ecco qui{Kind.ORNAMENT}."


@pytest.mark.parametrize("text", ["a < b e c > d", "R&S e tu; io", "il % di sconto", "Sig.ra Bo"])
def test_prose_is_left_alone(text):
    assert mask(text).text == text


def test_a_percentage_is_not_a_format():
    assert [span.text for span in mask("50%di 20% di").spans] == ["50", "20"]


@pytest.mark.parametrize(
    "marked",
    [
        "  - |Piove.| 😀 ",
        "<i><b>|Piove.|</b></i>",
        "<i>|<b>Anna</b> esce con <u>Bo</u>|</i>",
        "|%s esce con {name}|",
        "<b>|Piove.|",
    ],
)
def test_only_what_the_grammar_does_not_need_is_peeled(marked):
    before, body, after = peel(mask(marked.replace("|", "")))
    assert [before, body.unmask(), after] == marked.split("|")


@given(st.text(alphabet="a1 .:/<>{}%s$&;@\n😀" + PLACEHOLDERS[0]) | st.text())
def test_unmasking_gives_back_the_text(text):
    assert mask(text).unmask() == text


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("«Piove.»", ("«", "Piove.", "»")),
        ('- "Piove", ', ('- "', "Piove", '", ')),
        ("Resta qui. »", ("", "Resta qui.", " »")),
        ('"Piove" disse.', ("", '"Piove" disse.', "")),
        ('Lo chiamano "il rosso"', ("", 'Lo chiamano "il rosso"', "")),
        ('Schermo da 12"', ("", 'Schermo da 12"', "")),
    ],
)
def test_quotation_marks_around_a_whole_sentence_are_set_aside(text, parts):
    before, body, after = peel(mask(text))
    assert (before, body.unmask(), after) == parts
