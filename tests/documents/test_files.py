"""Files as users save them, broken ones, and the command."""

import contextlib
import random

import pytest

import kseq
from kseq.documents.files import MAX_BYTES

SAMPLES = {
    "a.po": 'msgid "Ciao %s"\nmsgstr ""\n\nmsgid "uno"\nmsgid_plural "due"\nmsgstr[0] ""\n',
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n<i>Ciao\na tutti</i>\n\n"
    "2\n00:00:02,000 --> 00:00:03,000\n- Sì.\n",
    "a.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\nCiao <b>a</b>\ntutti\n",
    "a.md": "# Ciao\n\n> - *uno* [due](x)\n>   tre\n\n| a | b |\n|---|---|\n| `c` | ![d](e) |\n",
    "a.txt": "Ciao a tutti.\n\n  - uno\tdue\n",
    "a.xml": '<resources>\n<string name="a">Ciao <b>%s</b>\\n"x"</string>\n</resources>\n',
    "a.json": '{\n"a": ["Ciao", "{n, plural, other {# libri}}"]\n}\n',
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_bom_and_crlf_are_ordinary_and_stay(shout, name):
    clean = shout(name, SAMPLES[name])
    saved = shout(name, "\ufeff" + SAMPLES[name].replace("\n", "\r\n"), overwrite=True)
    assert "CIAO" in clean
    assert saved == "\ufeff" * (name != "a.po") + clean.replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.po", 'msgid "a"\nmsgstr ""\n\nmsgid "b\n', "line 4"),
        ("a.po", 'msgid "a"\nmsgstr ""\n\nmsgid "a"\nmsgstr ""\n', "line 4: this msgid is defined"),
        ("a.srt", "1\n00:00:01,000 -> 00:00:02,000\nCiao\n", "line 2: expected a cue's times"),
        ("a.vtt", "00:01.000 --> 00:02.000\nCiao\n", "line 1: a WebVTT file starts"),
        ("a.xml", "<resources>\n<string>a & b</string>\n</resources>", "line 2: not valid XML"),
        ("a.xml", "<html></html>", "the root is <html>"),
        ("a.json", '{\n"a": "b"\n"c": "d"}', "line 3: not valid JSON"),
        ("a.txt", b"Ciao\nper\xf2\n", "line 2: not UTF-8"),
        ("a.txt", "Ciao".encode("utf-16-le"), "perhaps UTF-16"),
        ("a.txt", bytes(MAX_BYTES + 1), "over the limit of 16 MiB"),
        ("a.docx", "Ciao", "names no format"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_file_is_refused_and_nothing_is_written(shout, name, content, message):
    with pytest.raises(kseq.KseqError, match=message):
        shout(name, content)
    assert [path.name for path in shout.folder.iterdir()] == [name]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_mangled_file_is_translated_or_refused(shout, name):
    rng, sample, translated = random.Random(name), SAMPLES[name], 0
    for _ in range(150):
        start, other = rng.randrange(len(sample)), rng.randrange(len(sample))
        insert = rng.choice([sample[other : other + 4], "\n", "\u00a0", "\\", "|", "\t", ""])
        with contextlib.suppress(kseq.KseqError):
            shout(
                name, sample[:start] + insert + sample[start + rng.randrange(4) :], overwrite=True
            )
            translated += 1
    assert translated > 10


def test_the_command_writes_a_file_and_keeps_a_users(command, tmp_path):
    (tmp_path / "in.md").write_text("# Sei libero domani?\n")
    line = ("translate", "--file", "in.md", "--out", "out.md")
    assert "1 passage translated" in command(*line, cwd=tmp_path).stderr
    assert (tmp_path / "out.md").read_text() == "# Are you free tomorrow?\n"
    (tmp_path / "out.md").write_text("mine")
    assert "already exists" in command(*line, cwd=tmp_path, status=1).stderr
    assert (tmp_path / "out.md").read_text() == "mine"
