"""Print docs/api.md, from the docstrings of the public names: make reference"""

import inspect
import re
import sys
from collections.abc import Iterator
from typing import Any

import kseq

HEADER = """# API reference

Every name here is an attribute of `kseq`. The page is made from the docstrings by `make reference`,
and the tests run every example after this set-up:

```python
import numpy as np

import kseq

train, valid = kseq.phrasebook(100).split()
model = kseq.Seq2Seq(kseq.Tokenizer.train(train), width=16, layers=1)
model.compile()
batches = model.dataset(train)
```
"""
# What Keras calls, and what a model is made of, are no part of the interface.
HOOKS = re.compile(r"_.*|on_.*|attach|close|scores|compute_loss|.*_step|.*_on_batch|.*_config")


def entries() -> Iterator[tuple[str, Any]]:
    """Each public name, and each method or property that kseq defines on a public class."""
    for name in sorted(kseq.__all__, key=str.lower):
        value = getattr(kseq, name)
        yield name, value
        members = {}
        for base in reversed(value.__mro__) if inspect.isclass(value) else ():
            if base.__module__.startswith("kseq"):
                is_listed = base is not value and base.__name__ in kseq.__all__
                for key, member in vars(base).items():
                    if is_listed or (key in members and members[key] is None):
                        members[key] = None  # it is described under its own class
                    elif key == "decoder_step" or not HOOKS.fullmatch(key):
                        members[key] = member
        for key, member in members.items():
            if isinstance(member, property):
                yield f"{name}.{key}", member
            elif inspect.isfunction(member) or isinstance(member, classmethod):
                yield f"{name}.{key}", getattr(value, key)


def parameters(value: Any) -> list[inspect.Parameter]:
    if isinstance(value, property) or (inspect.isclass(value) and issubclass(value, Exception)):
        return []
    signature = inspect.signature(value.__init__ if inspect.isclass(value) else value)
    own = [each for each in signature.parameters.values() if each.name != "self"]
    is_bare = inspect.isclass(value) and value.__init__ is object.__init__
    return [] if is_bare else [each.replace(annotation=each.empty) for each in own]


def section(name: str, value: Any) -> str:
    text, _, example = inspect.cleandoc(value.__doc__).partition("\n\n>>> ")
    parts = [f"{'###' if '.' in name else '##'} {name}"]
    if not isinstance(value, property):
        parts.append(f"`{name}{inspect.Signature(parameters(value))}`")
    parts += map(paragraph, text.split("\n\n"))
    return "\n\n".join([*parts, f"```pycon\n>>> {example}\n```"])


def paragraph(text: str) -> str:
    """As Markdown, where `Args:` is a list and a tag outside backticks would be taken for HTML."""
    text = re.sub(r"`[^`]*`|<", lambda found: "&lt;" if found[0] == "<" else found[0], text)
    if not text.startswith("Args:\n"):
        return text
    described = re.findall(r"^    ([*\w]+): (.*(?:\n {8}.*)*)", text, re.MULTILINE)
    return "\n".join(f"- `{key}`: {' '.join(about.split())}" for key, about in described)


def page() -> str:
    found = dict(entries())
    index = ", ".join(f"[{name}](#{name.lower()})" for name in found if "." not in name)
    return "\n\n".join([HEADER + "\n" + index, *map(section, found, found.values())]) + "\n"


if __name__ == "__main__":
    sys.stdout.buffer.write(page().encode())
