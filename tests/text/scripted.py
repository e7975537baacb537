"""Cases for the text layer of any runtime: a text, a model's scripted answers, and the result.

    python tests/text/scripted.py              writes conformance.json from conformance.txt
    python tests/text/scripted.py COUNT SEED   prints as many cases of synthetic messy text

A case has the `text`, the model's `metadata` and any `glossary`. Its `answers` are the sentences
that the layer must ask for, in order, each with the model's reply. Its `attention` lists the calls
for attention in the same way. `expected` is the result.
"""

import json
import random
import re
import sys
from pathlib import Path

from kseq.core.results import Translation
from kseq.text.alignment import Attention
from kseq.text.glossary import Glossary
from kseq.text.layer import translate_texts
from kseq.text.profile import Profile

HERE = Path(__file__).parent
METADATA = {"languages": ["it", "en"], "recase": True, "scripts": ["Latin"]}
CALIBRATION = {"bias": 1.5, "score_per_word": 2.0, "score_per_byte": 3.0, "log_score": -0.25}
CALIBRATION |= {"log_size": 0.125, "log_ratio": 0.5, "ratio_gap": -1.0, "unknown": 9.0}
MODELS = {
    "usual": METADATA,
    "calibrated": METADATA | {"calibration": CALIBRATION},
    "released": {"languages": ["it", "en"]},
    "unnamed": {"languages": None},
    "english": METADATA | {"languages": ["en", "it"]},
    "russian": {"languages": ["ru", "en"], "recase": True, "scripts": ["Cyrillic", "Latin"]},
    "japanese": {"languages": ["ja", "en"], "scripts": ["Han", "Kana", "Latin"]},
    "newer": METADATA | {"scripts": ["Latin", "Tengwar"]},
    "transducer": METADATA | {"task": "transduce"},
}
_ENTRIES = """
ciao:hello grazie:thanks piove:rains apri:open salva:save vedi:see leggi:read usa:use costa:costs
esci:quit scrivi:write chiama:call ho:have ha:has è:is sono:are esce:leaves arriva:comes va:goes
una:a un:a il:the la:the le:the l:the e:and con:with su:on di:of a:to da:from per:for non:not
macchina:car casa:house porta:door gatto:cat libro:book amico:friend rete:net guida:guide nome:name
rossa:red grande:big nero:black nuovo:new oggi:today ora:now qui:here poi:then molto:very anni:years
bene:well tutto:all come:how fine:end ufficio:office caffè:coffee strada:straße venti:20 two:2
привет:hello мир:world 雨だ:Rain 行く:Go 。:. ？:?
"""
_WORDS = dict(entry.split(":") for entry in _ENTRIES.split())
_NOUNS = {"macchina", "casa", "porta", "gatto", "libro", "amico"}
_ADJECTIVES = {"rossa", "grande", "nero", "nuovo"}
_MARK = "[\ue000-\ue007]"
FAULTS = {
    "none": lambda text: text,
    "blind": lambda text: text,  # it has no attention
    "cuts": lambda text: text,  # it reads 70 bytes
    "drops": lambda text: re.sub(rf" ?{_MARK}|[0-9]", "", text),
    "repeats": lambda text: f"{text} {text}",
    "invents": lambda text: f"\ue007\ue012{text[:-1]} 41st €1{text[-1:]}",
    "localises": lambda text: re.sub(r"([0-9]),([0-9])", r"\1.\2", text),
    "reverses": lambda text: " ".join(text.split(" ")[::-1]),
    "glues": lambda text: text.replace(" ", ""),
    "garbles": lambda text: re.sub(_MARK, "\ufffd\n\x07", text),
    "silent": lambda text: "",
    "brief": lambda text: "Yes",
    "guesses": lambda text: "see %s 👍🏽 <b>",
}


class ToyModel:
    """Translates word by word, puts adjectives before nouns, and records what it is asked."""

    def __init__(self, fault):
        self.fault, self.answers, self.attention = fault, [], []

    def translate(self, sentences):
        return [self._answer(sentence) for sentence in sentences]

    def attend(self, source, target):
        found = None
        if self.fault != "blind":
            tokens, written = _tokens(source), _tokens(target)
            known = [_word(token.strip()).lower() for token in tokens]
            weights = []
            for t, token in enumerate(written):
                same = [s for s, word in enumerate(known) if word == token.strip().lower()]
                best = min(same or range(len(known)), key=lambda s: abs(s - t))
                weights.append([0.75 if s == best else 1 / 128 for s in range(len(known))])
            sizes = ([len(token.encode()) for token in side] for side in (tokens, written))
            found = Attention(*sizes, weights)
        reply = found and found._asdict()
        self.attention.append({"source": source, "target": target, "reply": reply})
        return found

    def _answer(self, source):
        read = source.encode()[: 70 if self.fault == "cuts" else 511].decode(errors="ignore")
        parts = re.findall(r"[^\W\d_]+|.", read)
        for i in range(len(parts) - 2):
            if parts[i] in _NOUNS and parts[i + 1] == " " and parts[i + 2] in _ADJECTIVES:
                parts[i], parts[i + 2] = parts[i + 2], parts[i] + "\0"
        text = "".join(_word(part.rstrip("\0")) for part in parts).replace("he'", "he ")
        reply = {"text": FAULTS[self.fault](text), "score": -(len(read) % 23) / 8}
        reply["finished"] = read == source
        self.answers.append({"source": source, "reply": reply})
        return Translation(**reply)


def _word(word):
    translation = _WORDS.get(word.lower(), word)
    return translation[:1].upper() + translation[1:] if word[:1].isupper() else translation


def _tokens(text):
    return re.findall(r" ?[^\W\d_]+| ?[^ ]| ", " " + text)


def record(text, model="usual", fault="none", glossary=None):
    """A case, as the Python layer runs it."""
    toy, metadata = ToyModel(fault), MODELS[model]
    [result] = translate_texts(
        [text],
        toy.translate,
        Glossary.of(glossary) if glossary else None,
        profile=Profile.of(metadata),
        attend=toy.attend,
    )
    return {
        "text": text,
        "metadata": metadata,
        "glossary": [*map(list, (glossary or {}).items())],
        "answers": toy.answers,
        "attention": toy.attention,
        "expected": vars(result),
    }


_PROSE = [*_WORDS, "macchina rossa", "gatto nero", "l'amico", "Anna", "NASA", "po’", "it's", "I"]
_ODDITIES = [
    *("https://example.org/a?b=1", "www.example.org", "anna@example.org", "notes.txt", "@anna"),
    *("%s", "%d", "%'d", "%1$s", "{name}", "{}", "{{x}}", "$HOME", "&amp;", "`ls -l`", "--all"),
    *("-v", "user_name", "_Apri", "&Salva", "E&sci", "R&S", "[00:12]", "[3]", "/usr/bin", ":)"),
    *("3", "1.250,50 €", "$5", "20 °C", "333 1122334", "12:30", "-3,5", "A320", "½", "٤٢", "€"),
    *("😀", "👍🏽", "👩‍👩‍👧", "🇮🇹", "1️⃣", "→", "<br>", '<img src="a.png">', "<b>", "</i>", "*"),
    *("Привет", "как дела", "東京", "雨だ。", "ΟΔΟΣ", "مرحبا", "ไทย", "𝐀𝐁", "𐐀𐐨", "𠮷", "İ", "ß"),
    *("Dott.", "l'Avv.", "Sig.ra", "J.", "pag.", "ecc.", "ﬁne", "uf\u00adficio", "caffe\u0300"),
    *("\ue000", "\ue016", "\0", "\ufeff", "\u200b", "\x1b[1m", "\x07", "\u0301", "a" * 130),
]
_WRAPPERS = ["<b>|</b>", "<b><i>|</i></b>", '<a href="/x">|</a>', "**|**", "*|*", "_|_", "~~|~~"]
_WRAPPERS += ["[|](https://example.org)", "[b]|[/b]", "«|»", "(|)", '"|"', "<p>|</p>"]
_GAPS = [" "] * 24 + [", ", ", ", ". ", ". ", "! ", "? ", "… ", "... ", ": ", "", "  ", "\u00a0"]
_GAPS += ["\n", "\r\n", "\n- ", "\n1. ", "\t", "-", "\u2028", " • "]
_GLOSSARY = {"rete": "web", "gatto nero": "panther", "Anna": "Ann", "東京": "Tokyo", "ß": "sz"}


def messy_text(rng, depth=0):
    """Synthetic text with everything that the layer has a rule for."""
    parts = []
    for _ in range(rng.choice((1, 2, 3) if depth else (1, 2, 4, 6, 9, 14, 40))):
        draw = rng.random()
        if draw < 0.15 and depth < 3:
            part = rng.choice(_WRAPPERS).replace("|", messy_text(rng, depth + 1))
        else:
            part = rng.choice(_ODDITIES if draw < 0.4 else _PROSE)
        parts += [part.capitalize() if rng.random() < 0.15 else part, rng.choice(_GAPS)]
    text = "".join(parts[: -1 if depth or rng.random() < 0.6 else None])
    return rng.choice([str] * 10 + [str.upper, str.title])(text)


def messy_cases(count, seed):
    rng = random.Random(seed)
    for _ in range(count):
        model = rng.choice(["usual", "calibrated"] * 4 + list(MODELS))
        fault = rng.choice(["none"] * 8 + list(FAULTS))
        glossary = _GLOSSARY if rng.random() < 0.25 and model != "transducer" else None
        text = messy_text(rng)
        if rng.random() < 0.05:  # one long sentence
            text = re.sub("[.!?…\n\r\u2028]", "", " ".join(messy_text(rng) for _ in range(8)))
        yield record(text, model, fault, glossary)


def conformance_cases():
    """Each line of conformance.txt is `text => result`, with JSON's escapes, under its settings."""
    settings = {}
    for line in (HERE / "conformance.txt").read_text("utf-8").splitlines():
        if line.startswith("@ "):
            settings = json.loads(line[2:])
        elif line and not line.startswith("// "):
            sides = line.replace('"', '\\"').split(" => ")
            text, expected = (json.loads(f'"{side}"') for side in (sides[0], sides[-1]))
            case = record(text, **settings)
            case["expected"]["text"] = expected
            yield case


def as_json(cases):
    return "[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n"


if __name__ == "__main__":
    if sys.argv[1:]:
        print(as_json(messy_cases(*map(int, sys.argv[1:]))), end="")
    else:
        (HERE / "conformance.json").write_text(as_json(conformance_cases()))
