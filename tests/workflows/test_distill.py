"""Distilling from kseq teachers and scripted ones. tests/teachers has those of Hugging Face."""

import gzip
import signal
import subprocess
import sys

import pytest

import kseq
from kseq.core.files import locked_folder
from kseq.workflows.distill import distill, job
from kseq.workflows.distill.filters import flaw
from kseq.workflows.distill.prompts import Prompt, choose_prompt
from kseq.workflows.distill.teacher import Teacher, TeacherOptions

LINES = [f"frase numero {number}" for number in range(10)]
PAIRS = [(line, line.upper()) for line in LINES]


class Shouter:
    """Translates into capitals, but for its `answers`, and stops at the sentence `fatal`."""

    def __init__(self):
        self.asked, self.answers, self.fatal, self.checksum = [], {}, None, "a"

    def __call__(self, sources):
        if self.fatal in sources:
            raise KeyboardInterrupt
        self.asked += sources
        texts = [self.answers.get(source, source.upper()) for source in sources]
        return [kseq.Translation(text, 0.0, not text.endswith("…")) for text in texts]


@pytest.fixture
def teacher(monkeypatch):
    shouter = Shouter()
    monkeypatch.setattr(job, "_CHUNK", 3)
    monkeypatch.setattr(
        job, "open_teacher", lambda *_: Teacher(shouter, shouter.checksum, ("it", "en"))
    )
    return shouter


@pytest.fixture
def out(tmp_path):
    return tmp_path / "pairs.tsv"


@pytest.fixture
def journal(teacher, out):
    """That of a job which was stopped after six sentences."""
    teacher.fatal = LINES[7]
    with pytest.raises(KeyboardInterrupt):
        distill(LINES, "teacher", out)
    teacher.fatal, teacher.asked = None, []
    assert not out.exists()
    return out.parent / "pairs.tsv.partial" / "translations.jsonl"


def written(out):
    return list(kseq.read_corpus(out, clean=False))


def test_text_is_read_as_people_save_it_and_the_pairs_read_back(teacher, out):
    text = out.with_name("text.it.gz")
    saved = '"Ciao," disse.\r\n\r\n  un\tcaffe\u0300 \r\nl\'ultima\u2028riga"'
    text.write_bytes(gzip.compress(saved.encode("utf-8-sig")))
    teacher.answers = {"un caffè": "a\tcoffee\n"}
    assert distill(text, "teacher", out).pairs == 3
    assert written(out) == [
        ('"Ciao," disse.', '"CIAO," DISSE.'),
        ("un caffè", "a coffee"),
        ("l'ultima riga\"", "L'ULTIMA RIGA\""),
    ]
    assert set(out.parent.iterdir()) == {out, text}


def test_swapping_reverses_the_pairs_and_the_languages(teacher, out):
    assert distill(LINES, "teacher", out, swap=True).languages == ("en", "it")
    assert written(out) == [pair[::-1] for pair in PAIRS]


def test_a_long_paragraph_is_split_and_flawed_pairs_are_counted(teacher, out):
    sentences = [f"Questa è la frase {number}." for number in range(40)]
    teacher.answers = {"a": "cut…", "b": " ", "c": "la la la la la"}
    result = distill(["a", " ".join(sentences), "b", "c", "x" * 600], "teacher", out)
    assert [source for source, _ in written(out)] == sentences
    assert result.dropped == {"cut": 1, "empty": 1, "looping": 1, "source too long": 1}


def test_no_corpus_is_written_if_nothing_is_fit_to_keep(teacher, out):
    teacher.answers = {"a": ""}
    with pytest.raises(kseq.KseqError, match=r"fit to keep \(empty\)"):
        distill(["a"], "teacher", out)
    assert list(out.parent.iterdir()) == []


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [
        ("Non lo so.", "I don't know, I don't know.", "looping"),
        ("Il cane corre.", "The the the the dog runs.", "looping"),
        ("Il cane corre.", "The dog runs and runs and runs and runs.", "looping"),
        ("Molto, molto bene.", "Very, very, very, very, very good.", "looping"),
        ("I don't know.", "我不知道我不知道我不知道", "looping"),
        ("Che ridere.", "Hahahahahahahaha", "looping"),
        ("Ciao!", "Hi!!!!!!!!!!!!", "looping"),
        ("Ciao!", "...", "empty"),
        ("Ciao 🙂", "Hallo <unk>", "unknown token"),
        ("Il token <unk>", "The <unk> token", None),
        ("Aveva avuto paura.", "He had had a fright.", None),
        ("No, no, no, no, no!", "No, no, no, no, no!", None),
        ("Vai via, vai via!", "Get out of here, get out of here!", None),
        ("Mille miliardi", "1000000000000", None),
        ("Mille miliardi", "1,000,000,000,000", None),
        ("Noooooooo!", "Neeeeeeein!", None),
        ("One by one.", "ひとりひとり。", None),
        ("***", "***", None),
    ],
)
def test_flaws(source, target, reason):
    assert flaw(source, kseq.Translation(target, 0.0, True), "translate") == reason


def test_a_transducer_may_repeat_itself():
    assert flaw("8", kseq.Translation("* * * * * * * * a a a a", 0.0, True), "transduce") is None


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_stopped_job_goes_on_where_it_stopped(teacher, journal, out, overwrite):
    distill(LINES, "teacher", out, overwrite=overwrite)
    assert (teacher.asked, written(out)) == (LINES[6:], PAIRS)
    assert list(out.parent.iterdir()) == [out]


def test_a_journal_torn_at_any_byte_gives_the_same_corpus(teacher, journal, out):
    whole = journal.read_bytes()
    for size in [*range(0, len(whole), 23), len(whole) - 1]:
        journal.parent.mkdir(exist_ok=True)
        journal.write_bytes(whole[:size])
        distill(LINES, "teacher", out, overwrite=True)
        assert written(out) == PAIRS


@pytest.mark.parametrize("change", ["text", "teacher", "beam"])
def test_work_with_other_settings_is_neither_mixed_in_nor_lost(teacher, journal, out, change):
    lines, beam = LINES[change == "text" :], 1 + (change == "beam")
    teacher.checksum = "b" if change == "teacher" else "a"
    before = journal.read_bytes()
    with pytest.raises(kseq.KseqError, match=rf"differs in its {change}\."):
        distill(lines, "teacher", out, beam=beam)
    assert journal.read_bytes() == before
    distill(lines, "teacher", out, beam=beam, overwrite=True)
    assert teacher.asked == lines


def test_two_jobs_cannot_share_a_corpus(journal, out):
    with locked_folder(journal.parent), pytest.raises(kseq.KseqError, match="Another run"):
        distill(LINES, "teacher", out)


def test_a_users_files_are_kept(teacher, out):
    out.write_text("mine\n")
    with pytest.raises(kseq.KseqError, match="already exists"):
        distill(LINES, "teacher", out)
    with pytest.raises(kseq.KseqError, match="the text itself"):
        distill(out, "teacher", out, overwrite=True)
    assert out.read_text() == "mine\n"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"\n \n", {}, "is empty"),
        (b"Ciao\nper\xf2\n", {}, "line 2: not UTF-8"),
        (b"Ciao\tHello\nGrazie\tThanks\n", {}, "has columns"),
        (b"x" * 600, {}, "over the limit of 511 bytes"),
        (b"Ciao", {"out": "pairs.csv"}, "a .tsv file"),
        (b"Ciao", {"teacher": "absent"}, "no model at absent"),
        (b"Ciao", {"teacher": "runs/absent.tflite"}, "no model at runs"),
        (b"Ciao", {"languages": "en"}, "two codes"),
        (b"Ciao", {"languages": ("en", "de")}, "translates it to en, and not en to de"),
        (b"Ciao", {"prefix": "translate:"}, "for Hugging Face teachers"),
        (b"Ciao", {"beam": 63}, "searches with a beam of"),
        (b"Ciao", {"threads": 0}, "out of range"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_is_named_and_writes_nothing(content, options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (text := tmp_path / "text.txt").write_bytes(content)
    with pytest.raises(kseq.KseqError, match=message):
        distill(text, **{"teacher": "it-en", "out": "pairs.tsv"} | options)
    assert list(tmp_path.iterdir()) == [text]


def test_a_missing_extra_is_named(out, monkeypatch):
    monkeypatch.setitem(sys.modules, "ctranslate2", None)
    with pytest.raises(kseq.KseqError, match=r"pip install '\.\[distill\]'"):
        distill(LINES, "google-t5/t5-small", out)


T5 = {"model_type": "t5", "task_specific_params": {"translation_en_to_de": {"prefix": "to de: "}}}
MARIAN, M2M = {"model_type": "marian"}, {"model_type": "m2m_100"}
NLLB_TAGS = ["arb_Arab", "ary_Arab", "eng_Latn", "srp_Cyrl", "zho_Hans", "zho_Hant"]


def prompt(config, vocabulary, languages, own=(None, None), prefix=None):
    pair = languages and tuple(languages.split(","))
    return choose_prompt(config, ["▁a", *vocabulary], own, TeacherOptions(pair, prefix))


def test_each_family_is_told_the_languages_in_its_own_way():
    assert prompt(T5, [], "eng,German") == Prompt(("en", "de"), "to de: ")
    assert prompt(T5, [], None, prefix="<2it>") == Prompt(None, "<2it> ")
    assert prompt(T5, [], None, prefix="") == Prompt(None)
    assert prompt(MARIAN, [], None, own=("eng", "ita")) == Prompt(("en", "it"))
    assert prompt(MARIAN, [], "it,en", own=("ROMANCE", "en")) == Prompt(("it", "en"))
    assert prompt(MARIAN, [">>ita<<", ">>fra<<"], "en,it") == Prompt(("en", "it"), ">>ita<< ")
    assert prompt(M2M, ["__en__", "__de__"], "en,deu") == Prompt(("en", "de"), "", "en", "__de__")
    assert prompt(M2M, NLLB_TAGS, "en,ar") == Prompt(("en", "ar"), "", "eng_Latn", "arb_Arab")
    assert prompt(M2M, NLLB_TAGS, "en,zh-Hant").target_tag == "zho_Hant"


@pytest.mark.parametrize(
    ("config", "vocabulary", "languages", "message"),
    [
        (T5, [], None, "pairs that it lists: en,de"),
        (T5, [], "de,en", "pairs that it lists: en,de"),
        (MARIAN, [], "it,en", "translates en to it, and not it to en"),
        (MARIAN, [">>ita<<"], None, "knows several languages"),
        (M2M, NLLB_TAGS, None, "knows several languages"),
        (M2M, NLLB_TAGS, "en,zh", "Use zho_Hans or zho_Hant"),
        (M2M, NLLB_TAGS, "en,srp_Latn", "no language 'srp_Latn'"),
    ],
)
def test_a_teacher_is_never_left_to_guess_a_language(config, vocabulary, languages, message):
    with pytest.raises(kseq.KseqError, match=message):
        prompt(config, vocabulary, languages, own=("en", "it"))


# The command, killed as it is about to record its second chunk.
KILLED = """
import signal
from kseq.cli import main
from kseq.workflows.distill.journal import Journal

add = Journal.add
Journal.add = lambda log, new: signal.raise_signal(signal.SIGKILL) if log.count else add(log, new)
main()
"""


@pytest.mark.slow
def test_the_command_survives_a_kill_with_a_real_teacher(command, pairs, out):
    sources = [source for source, _ in pairs]
    (text := out.with_name("text.it")).write_text("\n".join(sources), encoding="utf-8")
    line = ["distill", text, "--teacher", "it-en", "--out", out, "--threads", "1"]
    assert subprocess.run([sys.executable, "-c", KILLED, *line]).returncode == -signal.SIGKILL
    assert not out.exists()
    result = command(*line)
    assert "Resuming after 512 of 600" in result.stderr
    assert "--languages it,en" in result.stderr
    expected = dict(zip(sources, kseq.load("it-en").translate(sources), strict=True))
    assert len(written(out)) > 590
    assert all(expected[source] == target for source, target in written(out))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["keras_file", "saved_model"])
def test_any_kind_of_kseq_model_teaches(kind, trained, request, pairs, out):
    sources = [source for source, _ in pairs[:5]]
    distill(sources, request.getfixturevalue(kind), out)
    assert written(out) == list(zip(sources, trained.translate(sources), strict=True))
