"""Each format's text changes, and nothing else does."""

import json
import shutil
import subprocess

import pytest

HEADER = """\
msgid ""
msgstr ""
"Content-Type: text/plain; charset=UTF-8\\n"
"Language: en\\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\\n"

"""
PO = """\
# una nota
#: app.c:3
#, c-format
msgctxt "menu"
msgid "Apri \\"%s\\" ora\\n"
msgstr ""

msgid "Fatto"
msgstr "Done"

#, c-format
msgid "%d libro"
msgid_plural "%d libri"
msgstr[0] ""
msgstr[1] ""

msgid "Esci"
msgstr ""

#~ msgid "Vecchio"
#~ msgstr ""
"""


def test_a_po_gets_its_empty_entries_filled_and_marked_fuzzy(shout):
    expected = (
        PO.replace("#, c-format", "#, fuzzy, c-format")
        .replace('ora\\n"\nmsgstr ""', 'ora\\n"\nmsgstr "APRI \\"%s\\" ORA\\n"')
        .replace('[0] ""', '[0] "%d LIBRO"')
        .replace('[1] ""', '[1] "%d LIBRI"')
        .replace('msgid "Esci"\nmsgstr ""', '#, fuzzy\nmsgid "Esci"\nmsgstr "ESCI"')
    )
    assert shout("a.po", HEADER + PO) == HEADER + expected


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
@pytest.mark.parametrize("forms", ["1; plural=0", "2; plural=(n != 1)", "3; plural=n%3"])
def test_msgfmt_accepts_the_result(shout, forms):
    shout("a.po", "\ufeff" + HEADER.replace("2; plural=(n != 1)", forms) + PO)
    command = ["msgfmt", "-c", "--use-fuzzy", "-o", "-", shout.out]
    result = subprocess.run(command, capture_output=True)
    assert result.returncode == 0, result.stderr
    assert b"%d LIBRI" in result.stdout


def test_a_po_for_another_language_is_pointed_out(shout, caplog):
    shout("a.po", HEADER.replace("Language: en", "Language: de") + PO)
    assert "seems meant for de, but the model translates it to en" in caplog.text


@pytest.mark.parametrize(
    ("element", "expected"),
    [
        ('<string name="a">Ciao %1$s</string>', '<string name="a">CIAO %1$s</string>'),
        (r"<string>L\'ora\ne \"qui\" &amp; là</string>", r"L\'ORA\nE \"QUI\" &amp; LÀ"),
        ("<string>Una <b>casa</b> mia</string>", "<string>UNA <b>CASA</b> MIA</string>"),
        ("<string><![CDATA[Una <i>casa</i>]]></string>", "<![CDATA[UNA <i>CASA</i>]]>"),
        ('<string>"  Ciao  "</string>', '"  CIAO  "'),
        ('<string>Da <xliff:g id="n">Roma</xliff:g></string>', 'DA <xliff:g id="n">Roma</'),
        ('<string translatable="false">Ciao</string>', ">Ciao<"),
        ("<string>@string/altro</string>", ">@string/altro<"),
        ('<plurals><item quantity="one">%d libro</item></plurals>', '"one">%d LIBRO<'),
        ("<string-array><item>uno</item><!-- nota --></string-array>", "UNO</item><!-- nota -->"),
        ('<color name="c">rosso</color>', ">rosso<"),
    ],
)
def test_android_strings(shout, element, expected):
    assert expected in shout("strings.xml", f"<resources>\n  {element}\n</resources>\n")


def test_json_keeps_its_keys_numbers_and_layout(shout):
    text = '{\n\t"titolo": "Ciao {{nome}}",\n\t"n": 1.50, "lista": ["uno\\ndue", null]\n}'
    expected = text.replace("Ciao", "CIAO").replace("uno\\ndue", "UNO\\nDUE")
    assert shout("it.json", text) == expected


def test_json_keeps_the_syntax_of_plurals(shout):
    message = "{n, plural, =0 {nessun libro} other {# libri}}"
    result = json.loads(shout("it.json", json.dumps({"k": message, "@k": {"nota": "ciao"}})))
    assert result == {"k": "{n, plural, =0 {NESSUN LIBRO} other {# LIBRI}}", "@k": {"nota": "ciao"}}


SRT = """\
1
00:00:01,000 --> 00:00:02,000
{\\an8}Ieri ho comprato
una macchina

2
00:00:02,100 --> 00:00:03,000
rossa per mia madre.

3
00:00:04,000 --> 00:00:05,000
- <i>Sei libero</i>
- Non lo so.
"""


def test_a_subtitles_sentence_goes_whole_and_dialogue_stays_apart(shout):
    assert shout("a.srt", SRT) == SRT.upper().replace("AN8", "an8").replace("I>", "i>")
    assert shout.asked == [
        "Ieri ho comprato una macchina rossa per mia madre.",
        "Sei libero",
        "Non lo so.",
    ]


def test_webvtt_keeps_its_notes_names_and_settings(shout):
    text = "WEBVTT\n\nNOTE una nota\n\nprima\n"
    text += "00:01.000 --> 00:02.000 align:start\n<v Anna>Ciao &amp; via\n"
    assert shout("a.vtt", text) == text.replace("Ciao &amp; via", "CIAO &amp; VIA")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\ntitle: casa\n---\n# La casa\n", "---\ntitle: casa\n---\n# LA CASA\n"),
        ("Usa `ls qui` e **poi** vai.\n", "USA `ls qui` E **POI** VAI.\n"),
        ('Vedi [la guida](a/b.md "titolo").\n', 'VEDI [LA GUIDA](a/b.md "titolo").\n'),
        ("Vedi [qui][rif].\n\n[rif]: /casa\n", "VEDI [QUI][rif].\n\n[rif]: /casa\n"),
        ("```sh\nciao\n```\n\n    codice\n", "```sh\nciao\n```\n\n    codice\n"),
        (
            "| uno | due |\n|:--|--:|\n| tre | a\\|b |\n",
            "| UNO | DUE |\n|:--|--:|\n| TRE | A\\|B |\n",
        ),
        ("> - uno\n>   1. due\n", "> - UNO\n>   1. DUE\n"),
        ("<div>\nciao\n</div>\n", "<div>\nciao\n</div>\n"),
    ],
)
def test_markdown(shout, text, expected):
    assert shout("a.md", text) == expected


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_a_hard_wrapped_sentence_goes_whole_and_is_wrapped_again(shout, name):
    text = "Ieri ho comprato una macchina rossa\nper mia madre, che ne voleva una da\nanni.\n"
    assert shout(name, text) == text.upper()
    assert shout.asked == [" ".join(text.split())]


def test_the_lines_of_a_list_stay_apart(shout):
    assert shout("a.txt", "pane\nlatte\n\n  - due uova\n") == "PANE\nLATTE\n\n  - DUE UOVA\n"
    assert shout.asked == ["pane", "latte", "due uova"]
