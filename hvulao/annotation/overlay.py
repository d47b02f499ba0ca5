"""Laying someone else's words over a text. Only boundaries and tags are taken, never a character."""

from collections.abc import Container, Sequence
from itertools import accumulate

from rapidfuzz.distance import Prefix

from hvulao.annotation.labelling import Labelling, allowed_cuts
from hvulao.corpus.edits import blocks, carry
from hvulao.corpus.models import Sentence
from hvulao.errors import DataError
from hvulao.lao.normalisation import TWO_CHARACTER_SPELLINGS, content_key, normalise

# Counted this way, a stretch has one length however it is spaced, and however it spells ຳ, ໜ and ໝ.
_WIDTHS = {" ": 0, "_": 0} | dict.fromkeys(TWO_CHARACTER_SPELLINGS.values(), 2)


def _width(character: str) -> int:
    return _WIDTHS.get(character, 1)


def fit(text: str, tagged: Sequence[tuple[str, str]], tagset: Container[str]) -> Labelling:
    """The labelling that (word, tag) pairs describe. Raises unless the words spell `text`."""
    words = [normalise(word) for word, _ in tagged]
    wanted, found = content_key(text), content_key("".join(words))
    if wanted != found:
        same = Prefix.similarity(wanted, found)
        raise DataError(
            f'the words stop spelling the sentence at "{wanted[same : same + 12] or wanted[-12:]}"'
        )
    reached = [0, *accumulate(map(_width, text))]
    cut_at = {reached[cut]: cut for cut in reversed(allowed_cuts(text))}
    tag_at: dict[int, str | None] = {}
    position = 0
    for word, (_, tag) in zip(words, tagged, strict=True):
        if width := sum(map(_width, word)):
            if position not in cut_at:
                raise DataError(f'the word "{word[:12]}" starts in the middle of a cluster')
            if tag not in tagset:
                raise DataError(f'the tag "{normalise(tag)[:12]}" is not in the tagset')
            tag_at[cut_at[position]] = tag
            position += width
    return Labelling.of(tag_at)


def over_raw(sentence: Sentence, text: str, tagset: Container[str]) -> Labelling:
    """A release's sentence over `text`, its raw line. Where the two differ, boundaries are a best guess.

    A tag outside `tagset` is left out, and the other words keep theirs.
    """
    starts = [start for start, _ in sentence.spans]
    tags = [tag if tag in tagset else None for tag in sentence.pos_tags or ()] or [None] * len(starts)
    if text == sentence.text:
        return Labelling.of(dict(zip(starts, tags, strict=True)))
    cuts = set(allowed_cuts(text))
    tag_at: dict[int, str | None] = {0: tags[0]}
    # A word that the raw line lacks lands on the next one's start, and so gives way to it.
    for start, tag in zip(carry(starts, blocks(sentence.text, text)), tags, strict=True):
        if (start := start + text.startswith(" ", start)) in cuts:
            tag_at[start] = tag
    return Labelling.of(tag_at)
