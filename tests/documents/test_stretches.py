"""A file goes to the model in stretches, with a report of progress after each."""

from kseq.core.results import Translation
from kseq.documents.files import translate_file


def test_a_long_file_goes_in_stretches_that_fill_batches(tmp_path):
    lines = [f"Riga {index} " + "a" * (70_000 if index == 9 else 40) for index in range(3000)]
    (tmp_path / "in.txt").write_text("\n\n".join(lines))
    counts, shares = [], []

    def shout(texts):
        counts.append(len(texts))
        return [Translation(text.upper(), 0.0, True) for text in texts]

    paths = tmp_path / "in.txt", tmp_path / "out.txt"
    translate_file(*paths, shout, progress=lambda share, _: shares.append(share))
    assert paths[1].read_text() == paths[0].read_text().upper()
    assert sum(counts) == 3000 and 1000 < max(counts) < 3000
    assert shares == sorted(set(shares)) and shares[-1] == 1
