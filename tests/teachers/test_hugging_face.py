"""Hugging Face teachers. These need the distill extra: make test-distill

T5 is the published google-t5/t5-small. Marian, M2M100 and NLLB are tiny, randomly initialised
models, fitted here to a few model-written sentences, so that a wrong language token shows.
"""

import json
import platform
import shutil

import pytest
import sentencepiece
import torch
import transformers

import kseq
from kseq.workflows.distill import distill

TEXTS = {
    "en": ["the dog sleeps", "a cat eats fish", "good morning"],
    "de": ["der Hund schläft", "eine Katze frisst Fisch", "guten Morgen"],
    "it": ["il cane dorme", "un gatto mangia pesce", "buon giorno"],
}
NLLB_CODES = {"en": "eng_Latn", "de": "deu_Latn", "it": "ita_Latn"}
SHAPE = {
    "d_model": 32,
    "encoder_layers": 1,
    "decoder_layers": 1,
    "encoder_attention_heads": 2,
    "decoder_attention_heads": 2,
    "encoder_ffn_dim": 64,
    "decoder_ffn_dim": 64,
    "max_position_embeddings": 48,
    "dropout": 0.0,
    "attention_dropout": 0.0,
    "encoder_layerdrop": 0.0,
    "decoder_layerdrop": 0.0,
    "scale_embedding": True,
}


@pytest.fixture(scope="module", autouse=True)
def environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        if platform.machine() == "x86_64":
            # On AVX2, oneDNN's int8 sums saturate, which is more than a model this narrow can bear.
            patch.setenv("CT2_USE_MKL", "1")
        yield


def pieces(folder, first, last=()):
    """Write a SentencePiece model, and a vocab.json with special tokens around its pieces."""
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(text for texts in TEXTS.values() for text in texts),
        model_prefix=folder / "pieces",
        model_type="char",
        minloglevel=2,
    )
    model = sentencepiece.SentencePieceProcessor(str(folder / "pieces.model"))
    tokens = [*first, *map(model.id_to_piece, range(3, len(model))), *last]
    vocabulary = {token: index for index, token in enumerate(tokens)}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    return str(folder / "pieces.model"), vocabulary


def fit_and_save(model_class, config, tokenizer, examples, folder):
    torch.manual_seed(0)
    model, pad = model_class(config), config.pad_token_id
    inputs, labels = (
        torch.nn.utils.rnn.pad_sequence([torch.tensor(each[side]) for each in examples], True, fill)
        for side, fill in (("input_ids", pad), ("labels", -100))
    )
    optimizer = torch.optim.Adam(model.parameters(), 0.005)
    for _ in range(250):
        optimizer.zero_grad()
        model(inputs, inputs != pad, labels=labels).loss.backward()
        optimizer.step()
        model.get_input_embeddings().weight.data[pad] = 0  # Marian's decoder starts from zeros
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def many_to_many(tokenizer, size, codes, folder):
    examples = []
    for source, target in (("en", "de"), ("en", "it"), ("it", "de")):
        tokenizer.src_lang, tokenizer.tgt_lang = codes[source], codes[target]
        rows = zip(TEXTS[source], TEXTS[target], strict=True)
        examples += [tokenizer(text, text_target=translation) for text, translation in rows]
    # The same word in two languages, which only the source's token tells apart.
    for source, translation in (("en", "Hund"), ("it", "Katze")):
        tokenizer.src_lang = codes[source]
        examples.append(tokenizer("cane", text_target=translation))
    config = transformers.M2M100Config(vocab_size=size, **SHAPE)
    model_class = transformers.M2M100ForConditionalGeneration
    return fit_and_save(model_class, config, tokenizer, examples, folder)


@pytest.fixture(scope="module")
def marian(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marian")
    spm, vocabulary = pieces(folder, ["</s>", "<unk>", ">>deu<<", ">>ita<<"], ["<pad>"])
    tokenizer = transformers.MarianTokenizer(spm, spm, str(folder / "vocab.json"))
    examples = [
        tokenizer(f"{tag} {text}", text_target=translation)
        for tag, target in ((">>deu<<", "de"), (">>ita<<", "it"))
        for text, translation in zip(TEXTS["en"], TEXTS[target], strict=True)
    ]
    pad = vocabulary["<pad>"]
    config = transformers.MarianConfig(
        vocab_size=pad + 1, pad_token_id=pad, decoder_start_token_id=pad, **SHAPE
    )
    return fit_and_save(transformers.MarianMTModel, config, tokenizer, examples, folder)


@pytest.fixture(scope="module")
def m2m100(tmp_path_factory):
    folder = tmp_path_factory.mktemp("m2m100")
    spm, vocabulary = pieces(folder, ["<s>", "<pad>", "</s>", "<unk>"])
    # The published checkpoints list their language tokens, which Transformers 5 does not add.
    files = str(folder / "vocab.json"), spm
    tags = list(transformers.M2M100Tokenizer(*files).lang_token_to_id)
    tokenizer = transformers.M2M100Tokenizer(*files, additional_special_tokens=tags)
    size = len(vocabulary) + len(tokenizer.lang_code_to_id) + tokenizer.num_madeup_words
    return many_to_many(tokenizer, size, {code: code for code in TEXTS}, folder)


@pytest.fixture(scope="module")
def nllb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nllb")
    tokenizer = transformers.NllbTokenizer(pieces(folder, ["<s>", "<pad>", "</s>", "<unk>"])[1])
    return many_to_many(tokenizer, len(tokenizer), NLLB_CODES, folder)


@pytest.fixture
def translate(tmp_path):
    def run(sources, teacher, languages, **options):
        out = tmp_path / "pairs.tsv"
        distill(sources, teacher, out, languages=languages, threads=1, overwrite=True, **options)
        return [target for _, target in kseq.read_corpus(out, clean=False)]

    return run


@pytest.mark.parametrize("family", ["marian", "m2m100", "nllb"])
@pytest.mark.parametrize(("target", "beam"), [("de", 1), ("it", 3)])
def test_a_family_writes_the_language_asked_for(family, target, beam, translate, request):
    teacher = request.getfixturevalue(family)
    assert translate(TEXTS["en"], teacher, ("en", target), beam=beam) == TEXTS[target]


@pytest.mark.parametrize("family", ["m2m100", "nllb"])
def test_a_family_is_told_the_sources_language(family, translate, request):
    teacher = request.getfixturevalue(family)
    assert translate(["cane"], teacher, ("en", "de")) == ["Hund"]
    assert translate(["cane"], teacher, ("it", "de")) == ["Katze"]


def test_a_source_beyond_the_teachers_positions_is_dropped(marian, tmp_path):
    sources = [*TEXTS["en"], "the dog sleeps " * 9]
    result = distill(sources, marian, tmp_path / "pairs.tsv", languages=("en", "de"))
    assert (result.pairs, result.dropped) == (3, {"cut": 1})


@pytest.fixture
def copy(marian, tmp_path):
    return shutil.copytree(marian, tmp_path / "copy")


def test_weights_in_pytorchs_older_format_are_read(copy, translate):
    weights = transformers.MarianMTModel.from_pretrained(copy).state_dict()
    torch.save(weights, copy / "pytorch_model.bin")
    (copy / "model.safetensors").unlink()
    assert translate(TEXTS["en"], copy, ("en", "de")) == TEXTS["de"]


def test_a_models_own_code_is_not_run(copy, translate, tmp_path):
    mark = tmp_path / "ran"
    (copy / "own.py").write_text(f"open({str(mark)!r}, 'w').close()\n")
    for name, classes in (
        ("config.json", {"AutoConfig": "own.Config"}),
        ("tokenizer_config.json", {"AutoTokenizer": ["own.Tokenizer", None]}),
    ):
        settings = json.loads((copy / name).read_text())
        (copy / name).write_text(json.dumps(settings | {"auto_map": classes}))
    assert translate(TEXTS["en"], copy, ("en", "de")) == TEXTS["de"]
    assert not mark.exists()


def test_a_pickle_that_holds_more_than_tensors_is_refused(copy, translate, tmp_path):
    mark = tmp_path / "ran"

    class Call:
        def __reduce__(self):
            return open, (str(mark), "w")

    (copy / "model.safetensors").unlink()
    torch.save({"weight": Call()}, copy / "pytorch_model.bin")
    with pytest.raises(kseq.KseqError, match="Could not load the teacher"):
        translate(TEXTS["en"], copy, ("en", "de"))
    assert not mark.exists()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("config.json", '{"model_type": "bert"}', "is a 'bert' model"),
        ("config.json", "{", "no config.json with a model_type"),
        ("model.safetensors", "half", "Could not load the teacher"),
        ("vocab.json", "", "Could not load the teacher"),
    ],
)
def test_a_wrong_or_damaged_folder_is_named(copy, translate, name, content, message):
    (copy / name).write_text(content)
    with pytest.raises(kseq.KseqError, match=message):
        translate(TEXTS["en"], copy, ("en", "de"))


def test_t5_by_name_translates_with_the_prefix_that_its_configuration_lists(translate):
    sources, teacher = ["The house is wonderful."], "google-t5/t5-small"
    assert translate(sources, teacher, ("en", "de"), beam=4) == ["Das Haus ist wunderbar."]
    french = translate(sources, teacher, None, prefix="translate English to French:")
    assert french == translate(sources, teacher, ("en", "fr")) == ["La maison est merveilleuse."]
