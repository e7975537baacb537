"""How often unseen names and numbers come through a bare Italian-English model: copying.py MODEL"""

import itertools
import re
import sys

import kseq
from kseq.text.search_options import SearchOptions

# Synthetic cases. None of the names is in the Tatoeba training pairs.
CASES = {
    "names": (
        "Oyelaran Brzezinski Thandiwe Gudmundur Wojtek Marisela Quentara Fenwick Adebayo Isolde "
        "Tiberius Nkechi Radoslav Priyanka Eulalia Kowalczyk Xiomara Leofric Mbeki Ferraguti",
        "{} è mio amico.|Ho visto {} ieri.|Dov'è {}?|Mi chiamo {}.|Non voglio parlare con {}.",
    ),
    "numbers": (
        "47 86 138 409 752 1764 2093 3847 6021 9155 12750 48213 70516 305827 914406 3,7 62,45 "
        "18.300 0,125 5550192",
        "Costa {} euro.|Ho {} libri.|Il numero è {}.|Mancano {} metri.|Tom ha vinto {} dollari.",
    ),
}

model = kseq.load(sys.argv[1])
for kind, (words, frames) in CASES.items():
    cases = list(itertools.product(words.split(), frames.split("|")))
    results = model._translate_sentences([f.format(word) for word, f in cases], SearchOptions())
    copied = sum(
        len(re.findall(rf"\b{re.escape(word)}\b", result.text)) == 1
        for (word, _), result in zip(cases, results, strict=True)
    )
    print(f"{kind}: {copied} of {len(cases)}")
