import pytest

import kseq


class Echo:
    """Right on sources of up to five words, and wrong on longer ones."""

    def translate(self, sources):
        return [source if len(source.split()) <= 5 else "x" for source in sources]


def test_bleu_is_plotted_by_length():
    pairs = [("a b c d",) * 2, ("a b c d e f g h",) * 2] * 3
    (axes,) = kseq.plot_bleu_by_length({"$echo$": Echo()}, pairs).axes
    assert list(axes.lines[0].get_xdata()) == ["4", "8"]
    assert list(axes.lines[0].get_ydata()) == [100, 0]


def test_history_is_plotted_from_a_run_folder(tmp_path):
    (tmp_path / "history.csv").write_text("epoch,loss,val_loss,val_bleu\n1,4,5,9\n2,3,4,20\n")
    loss, bleu = kseq.plot_history(tmp_path).axes
    assert [list(line.get_ydata()) for line in loss.lines + bleu.lines] == [[4, 3], [5, 4], [9, 20]]


def test_attention_is_plotted_with_tokens_as_plain_text(trained):
    sentence = r"Sei $\frac libero$?"
    figure = kseq.plot_attention(trained, sentence)
    assert figure._repr_png_().startswith(b"\x89PNG")
    best = trained.hypotheses(sentence)[0]
    assert [label.get_text() for label in figure.axes[0].get_xticklabels()] == best.source_tokens
    assert (figure.axes[0].images[0].get_array() == best.attention).all()


def test_a_model_without_attention_is_explained(tiny):
    with pytest.raises(kseq.KseqError, match="model with attention"):
        kseq.plot_attention(tiny("cho"), "Ciao")


def test_chinese_is_measured_in_characters_and_scored_above_zero():
    pairs = [("我们明天见面",) * 2, ("今天天气很好我们去公园",) * 2]
    (axes,) = kseq.plot_bleu_by_length(Echo(), pairs).axes
    assert axes.get_xlabel() == "source length in characters"
    assert list(axes.lines[0].get_xdata()) == ["6", "11"]
    assert list(axes.lines[0].get_ydata()) == [100, 100]


def test_exact_match_is_plotted_where_a_run_recorded_it(tmp_path):
    (tmp_path / "history.csv").write_text("epoch,val_exact_match\n1,40\n2,75\n")
    (axes,) = kseq.plot_history(tmp_path).axes
    assert (axes.get_title(), list(axes.lines[0].get_ydata())) == ("exact match", [40, 75])
