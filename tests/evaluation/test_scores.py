import pytest
import sacrebleu

import kseq
from kseq.evaluation.references import grouped_by_source, with_reference_files
from kseq.evaluation.tokenizers import choose_tokenizer


class Echo:
    """Each source is its own translation, so a pair is (translation, reference)."""

    def translate_scored(self, sources):
        return [kseq.Translation(text, 0.0, not text.endswith("…")) for text in sources]


def score(*pairs, **options):
    return kseq.evaluate(Echo(), pairs, **options)


def test_bleu_and_chrf_are_sacrebleus():
    texts = ["The cat sat on a mat.", "It rains a lot here, too…"]
    references = ["The cat sat on the mat.", "It rains a lot here."]
    scores = score(*zip(texts, references, strict=True))
    assert scores.bleu == sacrebleu.corpus_bleu(texts, [references]).score
    assert scores.chrf == sacrebleu.corpus_chrf(texts, [references]).score
    assert (scores.sentences, scores.cut) == (2, 1)


@pytest.mark.parametrize(
    ("pairs", "exact_match", "wer", "cer"),
    [
        ([("a b c", "a b c"), ("a x", "a b")], 50, 20, 12.5),
        ([("A", "a")], 0, 100, 100),
        ([("cafe\u0301  noir ", "café noir")], 100, 0, 0),
        ([("", "a b")], 0, 100, 100),
        ([("a b c d e", "a")], 0, 100, 100),
        ([("", "")], 100, 0, 0),
        ([("a b", ["x y z", "a b"]), ("a b c x", ["q", "a b c d"])], 50, 100 / 6, 10),
    ],
    ids=["pooled", "case", "form", "blank", "capped", "both blank", "nearest reference"],
)
def test_exact_match_and_error_rates(pairs, exact_match, wer, cer):
    scores = score(*pairs)
    assert (scores.exact_match, scores.wer, scores.cer) == pytest.approx((exact_match, wer, cer))


def test_the_order_of_references_changes_nothing():
    assert score(("a b", ["a", "a b c"])).wer == score(("a b", ["a b c", "a"])).wer


def test_pairs_may_differ_in_their_number_of_references():
    scores = score(("a b c d", ["w x y z", "a b c d"]), ("e f g h", "e f g h"))
    assert (scores.bleu, scores.chrf) == (100, 100)
    assert scores.bleu_signature.startswith("nrefs:var")


def test_the_worst_cases_come_first_and_right_answers_are_never_listed():
    pairs = [("right", "right"), ("nearly", "nearby"), ("zzz", "wrong")]
    assert [case.number for case in score(*pairs, worst=9).worst] == [3, 2]
    (case,) = score(*pairs, worst=1).worst
    assert (case.translation, case.references, case.chrf) == ("zzz", ("wrong",), 0)


@pytest.mark.parametrize(
    ("reference", "tokenizer"),
    [
        ("The sign said 出口, which means that this is the way out.", "13a"),
        ("내일 시간 있어요?", "13a"),
        ("wǒ men míng tiān jiàn", "13a"),
        ("2021-03-03", "13a"),
        ("请用 Python 或 Java 写一个程序。", "zh"),
        ("明日は東京で会議があります。", "char"),
        ("พรุ่งนี้คุณว่างไหม", "char"),
    ],
)
def test_the_references_script_chooses_the_tokenizer(reference, tokenizer):
    assert choose_tokenizer(None, [reference]) == choose_tokenizer("auto", [reference]) == tokenizer


def test_chinese_scores_above_zero_unless_the_user_insists():
    pair = ("我们明天在公园见面", "我们明天在学校见面")
    assert score(pair).bleu == sacrebleu.corpus_bleu(pair[:1], [pair[1:]], tokenize="zh").score > 40
    assert "tok:zh" in score(pair).bleu_signature
    assert score(pair, tokenize="13a").bleu == 0


def test_reference_files_and_shared_sources_add_references(tmp_path):
    pairs = [("Ciao", "Hi"), ("Sì", "Yes"), ("Ciao", "Bye")]
    more = tmp_path / "more.txt"
    more.write_bytes("Hello\r\n\r\nHi\r\n".encode("utf-8-sig"))
    examples = with_reference_files(pairs, [more])
    assert examples == [("Ciao", ("Hi", "Hello")), ("Sì", ("Yes",)), ("Ciao", ("Bye", "Hi"))]
    assert grouped_by_source(examples) == [("Ciao", ("Hi", "Hello", "Bye")), ("Sì", ("Yes",))]
    with pytest.raises(kseq.KseqError, match="is 3, but that of pairs is 2"):
        with_reference_files(pairs[:2], [more])


@pytest.mark.parametrize(
    ("pairs", "options", "message"),
    [
        ([], {}, "no pairs"),
        ("test.tsv", {}, "kseq.read_corpus"),
        (["ab"], {}, "Pair 1 is 'ab'"),
        ([("a", "b"), ("a", [])], {}, "Pair 2"),
        ([("a", None)], {}, "Pair 1"),
        ([("a", "b")], {"tokenize": "spm"}, "Unknown tokenizer"),
        ([("a", "b")], {"worst": -1}, "0 or more"),
    ],
)
def test_a_mistake_is_named(pairs, options, message):
    with pytest.raises(kseq.KseqError, match=message):
        kseq.evaluate(Echo(), pairs, **options)
