"""How often unseen names and numbers come through a bare Italian-English model: copying.py MODEL"""

import itertools
import re
import sys

import kseq

# Synthetic cases. None of the names is in the Tatoeba training pairs.
CASES = {
    "names": (
        "Abimbola Thorvaldsen Ximena Grzegorz Anantharaman Fiorenzo Kaveh Ludovika Oduya Pemberton "
        "Rhiannon Stanislava Tsegaye Uzoma Valdemar Wanjiru Yaroslava Zanobi Etcheverry Nuttall",
        "{} è mio amico.|Ho visto {} ieri.|Dov'è {}?|Mi chiamo {}.|Non voglio parlare con {}.",
    ),
    "numbers": (
        "58 73 264 917 385 1492 2736 4408 7159 8620 23914 56082 61177 482935 730561 4,9 81,26 "
        "27.500 0,375 6048213",
        "Costa {} euro.|Ho {} libri.|Il numero è {}.|Mancano {} metri.|Tom ha vinto {} dollari.",
    ),
}

model = kseq.load(sys.argv[1])
for kind, (words, frames) in CASES.items():
    cases = list(itertools.product(words.split(), frames.split("|")))
    results = model.translate_sentences([f.format(word) for word, f in cases])
    copied = sum(
        len(re.findall(rf"\b{re.escape(word)}\b", result.text)) == 1
        for (word, _), result in zip(cases, results, strict=True)
    )
    print(f"{kind}: {copied} of {len(cases)}")
