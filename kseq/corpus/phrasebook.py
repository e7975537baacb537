"""A synthetic Italian-English phrasebook, from a small grammar."""

import random
from typing import NamedTuple

from kseq.core.errors import KseqError
from kseq.corpus import Corpus, read_corpus


class _Subject(NamedTuple):
    italian: str  # Italian drops its pronouns
    english: str
    person: int  # I, you, he or she, we, they
    ending: str  # of an adjective


_SUBJECTS = [
    *(_Subject("", "I", 0, ending) for ending in "oa"),
    *(_Subject("", "you", 1, ending) for ending in "ooaa"),
    *(_Subject("", "we", 3, ending) for ending in "ie"),
    *(_Subject(name, name, 2, "o") for name in ("Marco", "Luca")),
    *(_Subject(name, name, 2, "a") for name in ("Anna", "Giulia")),
    _Subject("mio fratello", "my brother", 2, "o"),
    _Subject("tua sorella", "your sister", 2, "a"),
    _Subject("i ragazzi", "the boys", 4, "i"),
    _Subject("le ragazze", "the girls", 4, "e"),
]
_BE = (("sono", "am"), ("sei", "are"), ("è", "is"), ("siamo", "are"), ("sono", "are"))
_ADJECTIVES = {
    **{"liber": "free", "occupat": "busy", "stanc": "tired", "pront": "ready"},
    **{"content": "glad", "malat": "ill", "nervos": "nervous", "sol": "alone"},
}
_VERBS = [
    ("compro compri compra compriamo comprano", "buy"),
    ("vendo vendi vende vendiamo vendono", "sell"),
    ("voglio vuoi vuole vogliamo vogliono", "want"),
    ("vedo vedi vede vediamo vedono", "see"),
    ("porto porti porta portiamo portano", "bring"),
]
_THINGS = [
    *(("un libro", "a book", "o"), ("un cappello", "a hat", "o"), ("un tavolo", "a table", "o")),
    *(("una borsa", "a bag", "a"), ("una sedia", "a chair", "a"), ("una barca", "a boat", "a")),
]
_QUALITIES = {"ross": "red", "ner": "black", "nuov": "new", "piccol": "small"}
_TIMES = [
    *(("oggi", "today"), ("domani", "tomorrow"), ("stasera", "tonight"), ("adesso", "now")),
    *(("lunedì", "on Monday"), ("venerdì", "on Friday"), ("", "")),
]
_LINKS = (("e", "and"), ("ma", "but"), ("perché", "because"), ("quindi", "so"))
_MOST_PAIRS = {1: 8_000}  # of one clause; the grammar has about twice as many


def phrasebook(size: int = 4000, *, clauses: int = 1, seed: int = 0) -> Corpus:
    """`size` distinct synthetic pairs of up to `clauses` clauses, for trying kseq out.

    Args:
        size: How many pairs: at most 8,000 of one clause.
        clauses: The most clauses in a sentence, from 1 to 10.
        seed: Decides which sentences are drawn.

    >>> len(kseq.phrasebook(50, clauses=2))
    50
    """
    most = _MOST_PAIRS.get(clauses, 3_000_000)
    if not (1 <= size <= most and 1 <= clauses <= 10):
        raise KseqError(f"The phrasebook has 1 to 10 clauses, and here 1 to {most:,} pairs.")
    rng = random.Random(seed)
    pairs: dict[str, str] = {}
    while len(pairs) < size:
        pairs.setdefault(*_sentence(rng, rng.randint(1, clauses)))
    return read_corpus(pairs.items(), clean=False)


def _sentence(rng: random.Random, clauses: int) -> tuple[str, str]:
    question = rng.random() < 0.4
    italian, english = _clause(rng, question)
    for _ in range(clauses - 1):
        link, clause = rng.choice(_LINKS), _clause(rng, question=False)
        italian, english = f"{italian} {link[0]} {clause[0]}", f"{english} {link[1]} {clause[1]}"
    mark = "?" if question else "."
    return italian[0].upper() + italian[1:] + mark, english[0].upper() + english[1:] + mark


def _clause(rng: random.Random, question: bool) -> tuple[str, str]:
    """Italian asks by punctuation alone, where English moves its helping verb to the front."""
    subject, when, negative = rng.choice(_SUBJECTS), rng.choice(_TIMES), rng.random() < 0.2
    if rng.random() < 0.5:
        verb, helper = _BE[subject.person]
        stem, rest = rng.choice(list(_ADJECTIVES.items()))
        hard = "h" if stem.endswith("c") and subject.ending in "ie" else ""
        predicate = f"{verb} {stem}{hard}{subject.ending}"
    else:
        forms, verb = rng.choice(_VERBS)
        thing, english_thing, ending = rng.choice(_THINGS)
        if rng.random() < 0.7:
            stem, quality = rng.choice(list(_QUALITIES.items()))
            thing, english_thing = f"{thing} {stem}{ending}", f"a {quality}{english_thing[1:]}"
        predicate = f"{forms.split()[subject.person]} {thing}"
        third = subject.person == 2
        helper = ("does" if third else "do") if question or negative else ""
        rest = f"{verb}{'s' * (third and not helper)} {english_thing}"
    opening = (helper, subject.english) if question else (subject.english, helper)
    italian = (subject.italian, "non" * negative, predicate, when[0])
    english = (*opening, "not" * negative, rest, when[1])
    return " ".join(filter(None, italian)), " ".join(filter(None, english))
