"""Filter the public corpora and the model-written pairs into recipe/data/: prepare.py DATA

DATA holds tatoeba-it-en/, broad-it-en/, pud-it-en/ and flores-it-en/. Every file that this writes
is Italian TAB English.
"""

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import regex

import kseq

Pair = tuple[str, str]
HERE, DATA = Path(__file__).parent, Path(sys.argv[1])
OUT = HERE / "data"
LONGEST = 40  # words; longer sentences cost more for each word, and are more often misaligned
STOCK_PHRASE = 2  # words; a phrase this short may also stand in a test set
SHORT_PHRASE = 4  # words; weights count tokens, so such phrases need a corpus of their own
ECHO = 7  # words in a row
STRAIGHT = str.maketrans("’‘“”«»", '\'\'""""')
# Europarl's notes of a speaker's language or of a document's number, and its stray stops
EUROPARL_NOTE = regex.compile(r"\([A-Z]{2}\)|\b[ABC]\d[- ]\d{4}|COM ?\(|^[^\p{Lu}\"]|[^.?!]$")


def read(path: Path, target: Path | None = None, columns: str = "1,2") -> list[Pair]:
    pairs = kseq.read_corpus(path, target, columns=columns)
    # One style of quotation mark in the targets; the source noise brings the others back.
    return [
        (italian.translate(STRAIGHT), english.translate(STRAIGHT)) for italian, english in pairs
    ]


def broad(name: str) -> list[Pair]:
    return read(DATA / "broad-it-en" / f"{name}.tsv.gz")


def words(text: str) -> tuple[str, ...]:
    return tuple(regex.findall(r"[\w']+", text.casefold()))


def write(name: str, pairs: Iterable[Pair]) -> None:
    lines = [f"{italian}\t{english}\n" for italian, english in pairs]
    (OUT / f"{name}.tsv").write_text("".join(lines), encoding="utf-8")
    print(f"{name}: {len(lines):,} pairs, {sum(len(line.split()) for line in lines) // 2:,} words")


def without(pairs: list[Pair], held_out: list[Pair], name: str) -> list[Pair]:
    """Drop the pairs that share a side with a held-out one, stock phrases aside."""
    sides = {key for pair in held_out for key in map(words, pair) if len(key) > STOCK_PHRASE}
    kept = [pair for pair in pairs if sides.isdisjoint(map(words, pair))]
    print(f"{name}: removed {len(pairs) - len(kept):,} that match a held-out sentence")
    return kept


def without_echoes(pairs: list[Pair], held_out: list[Pair], name: str) -> list[Pair]:
    """A writer may recall a public sentence in part: drop what shares a long run of words."""

    def runs(pair: Pair) -> set[tuple[str, ...]]:
        sides = map(words, pair)
        return {side[at : at + ECHO] for side in sides for at in range(len(side) - ECHO + 1)}

    known = set().union(*map(runs, held_out))
    kept = [pair for pair in pairs if known.isdisjoint(runs(pair))]
    print(f"{name}: removed {len(pairs) - len(kept):,} that share {ECHO} words with a public set")
    return kept


def is_sentence(pair: Pair) -> bool:
    counts = [len(side.split()) for side in pair]
    return max(counts) <= min(LONGEST, 1.5 * min(counts) + 2)


def tidy_europarl(pair: Pair) -> Pair:
    """Mend what detokenising left: `Commission' s`, `l' Unione`, `E' vero`."""
    italian = regex.sub(
        r"\b([dD]ell|[aA]ll|[dD]all|[nN]ell|[sS]ull|[lLdD]|[uU]n)' ", r"\1'", pair[0]
    )
    return regex.sub(r"\bE' ?", "È ", italian), regex.sub(r"' s\b", "'s", pair[1])


def likeliest_senses(pairs: list[Pair], text: list[Pair], known: list[Pair]) -> list[Pair]:
    """One translation for each headword: the one that running text most often has beside it."""
    taken = {words(side) for pair in known for side in pair}
    entries = {(words(italian), words(english)): (italian, english) for italian, english in pairs}
    senses: dict[str, set[str]] = {}
    for italian, english in entries:
        if len(italian) == len(english) == 1:
            senses.setdefault(italian[0], set()).add(english[0])
    seen: Counter[tuple[tuple[str, ...], ...]] = Counter()
    for italian, english in text:
        beside = set(words(english))
        for word in senses.keys() & words(italian):
            seen.update(((word,), (sense,)) for sense in senses[word] & beside)
    kept = []
    for key in sorted(entries, key=lambda key: (-seen[key], len(key[0] + key[1]))):
        if taken.isdisjoint(key):
            kept.append(entries[key])
            taken.update(key)
    return kept


def is_plain_name(pair: Pair) -> bool:
    """Titles such as `Milano` / `Milano, Texas` would teach a model to invent words."""
    counts = [len(words(side)) for side in pair]
    plain = not regex.search(r"[,():]", "".join(pair))
    return plain and (counts[0] == counts[1] or 1 < min(counts) >= max(counts) - 1)


def main() -> None:
    OUT.mkdir(exist_ok=True)
    flores = DATA / "flores-it-en"
    valid = {name: read(DATA / f"{name}-it-en/valid.tsv") for name in ("tatoeba", "pud")}
    public = read(DATA / "tatoeba-it-en/test.tsv") + read(flores / "dev.it", flores / "dev.en")
    for name, pairs in valid.items():
        write(f"valid-{name}", pairs)

    def written(folder: str) -> list[Pair]:
        pairs = without(read(HERE / folder), public, f"{folder}, public test sets")
        pairs = without_echoes(pairs, public + valid["pud"], folder)
        return without(pairs, valid["tatoeba"] + valid["pud"], f"{folder}, validation sets")

    phrasebook, prose = written("phrasebook"), written("prose")
    write("phrasebook", phrasebook)
    write("prose", prose)
    for language in ("italian", "english"):
        write(f"typed-{language}", written(f"phrasebook/typed-{language}"))
    write("words", (p for p in phrasebook if max(len(words(side)) for side in p) <= STOCK_PHRASE))
    write("phrases", (p for p in phrasebook if STOCK_PHRASE < len(words(p[0])) <= SHORT_PHRASE))

    tatoeba = read(DATA / "tatoeba-it-en/train.tsv.gz")
    write("tatoeba", tatoeba)
    europarl = [
        tidy_europarl(pair)
        for pair in broad("europarl")
        if is_sentence(pair) and not any(map(EUROPARL_NOTE.search, pair))
    ]
    write("europarl", europarl)
    wikipedia = broad("wikipedia-seed") + broad("wikipedia-biographies")
    write("wikipedia", wikipedia)
    technical = broad("debian-handbook") + broad("iot-course")
    technical = [pair for pair in technical if is_sentence(pair) and "](" not in pair[0]]
    write("other", technical + broad("entity-questions"))

    text = tatoeba + europarl[::3] + wikipedia + phrasebook + prose
    entries = likeliest_senses(broad("words-wiktionary"), text, phrasebook)
    write("dictionary", entries)
    known = {words(side) for pair in phrasebook + entries for side in pair}
    names = filter(is_plain_name, broad("names-cldr") + broad("names-wikipedia"))
    write("names", (pair for pair in names if known.isdisjoint(map(words, pair))))

    # What two writers both thought of is what users type most, so it stays in training.
    trained = {words(side) for pair in phrasebook + tatoeba + entries for side in pair}
    for direction, columns in (("it-en", "1,2"), ("en-it", "2,1")):
        messages = read(HERE / f"everyday/{direction}.tsv", columns=columns)
        unseen = [pair for pair in messages if trained.isdisjoint(map(words, pair))]
        write(f"valid-everyday-{direction}", unseen)


main()
