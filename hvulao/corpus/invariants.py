"""The invariants on text, words and tags. The models, the JSON Schemas and the validator all use these."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

from hvulao.files.escaping import character_name
from hvulao.lao.normalisation import CONTROL, OTHER_SPACE, ZERO_WIDTH, nfc

FORBIDDEN_IN_TEXT = {"zero-width": ZERO_WIDTH, "control-character": CONTROL}
FORBIDDEN_IN_WORD = f"{''.join(FORBIDDEN_IN_TEXT.values())}{OTHER_SPACE} "

_FORBIDDEN = {rule: re.compile(f"[{characters}]") for rule, characters in FORBIDDEN_IN_TEXT.items()}
_SPACE = re.compile(f"[ {OTHER_SPACE}]")


class Breach(NamedTuple):
    """A broken invariant: the rule's name, what was found and expected, and where in the text."""

    rule: str
    message: str
    offset: int = 0


def text_breaches(text: str) -> Iterator[Breach]:
    """Text is NFC, with no zero-width or control characters."""
    # No forbidden character is printable, and that test is much the quicker.
    for rule, pattern in () if text.isprintable() else _FORBIDDEN.items():
        if first := pattern.search(text):
            found = pattern.findall(text)
            names = ", ".join(map(character_name, dict.fromkeys(found)))
            times = f" ({len(found)} in all)" if len(found) > 1 else ""
            yield Breach(rule, f"found {names}{times}, expected none", first.start())
    if (composed := nfc(text)) != text:
        at = next((i for i, (a, b) in enumerate(zip(text, composed, strict=False)) if a != b), 0)
        was, wanted = (" ".join(f"U+{ord(c):04X}" for c in form[at : at + 2]) for form in (text, composed))
        yield Breach("not-nfc", f"found {was}, expected NFC's {wanted}", at)


def word_breaches(word: str) -> Iterator[Breach]:
    """A word is text that is neither empty nor holds a space."""
    if not word.strip(" "):
        yield Breach("empty-token", "found an empty word, expected at least one character")
    elif space := _SPACE.search(word):
        yield Breach("space-in-token", f"found {character_name(space[0])}, expected none", space.start())
    yield from text_breaches(word)


@lru_cache(maxsize=2**10)
def _is_word(tag: str | None) -> bool:
    return tag is not None and not any(word_breaches(tag))


def unusable_tags(tags: Iterable[str | None], tagset: Collection[str] | None) -> set[str | None]:
    """A tag comes from the tagset. Without a tagset, any word will do."""
    return set(filterfalse(_is_word, tags)) if tagset is None else set(tags).difference(tagset)


def tag_breaches(tag: str, tagset: Collection[str] | None) -> Iterator[Breach]:
    if unusable_tags([tag], tagset):
        yield Breach("unknown-tag", f'found the tag "{tag}", expected one from the tagset')
