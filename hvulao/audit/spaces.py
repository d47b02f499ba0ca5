"""Which tokens had a space before them. Only a run that was typed unbroken can have been cut apart."""

import re
from collections.abc import Sequence
from itertools import pairwise

import regex

from hvulao.corpus.models import Sentence

LATIN_UNITS = "[kcm]m|[km]g|ml|ha|ft|º[CF]|[kKMG]Wh?|[kKMGT]B|USD|LAK"

# Each matches two tokens that touch, with a space written for the boundary.
_NUMBER_AND_UNIT = re.compile(rf"\d (?:{LATIN_UNITS}|[ap]m)$")
_TWO_WORDS = regex.compile(r"\p{Latin}{2} [\p{Latin}\d]|[\p{Latin}\d] \p{Latin}{2}|\d \d{4}")
_TWO_NAMES = re.compile("[a-z] [A-Z][a-z]")

_FUSED_NAMES_BY_CHANCE = 10
_PAST_LATIN = "\u0250"


def likely_spaces(tokens: Sequence[str]) -> list[bool]:
    """With no raw line to ask: between two words, and after a comma unless it stands between plain digits."""
    padded = ["", "", *tokens]
    return [
        not (earlier.isdigit() and token.isdigit())
        if before == ","
        else before[-1:].isalnum() and any(map(str.isalnum, token[:2]))
        for earlier, before, token in zip(padded, padded[1:], tokens, strict=False)
    ]


def typed_spaces(sentences: Sequence[Sentence]) -> list[list[bool]]:
    """As each sentence's raw line has them, where it can be trusted.

    Many of upstream's raw lines have lost the spaces around Latin words (`…ຍີ່ປຸ່ນShinzoAbeລິເລີ່ມ…`). In a
    corpus that shows this, two words that touch are taken for two, unless a space has survived beside them.
    """
    spaces = [
        [b[0] > a[1] for a, b in pairwise([(0, 0), *s.spans])] if s.raw else likely_spaces(s.tokens)
        for s in sentences
    ]
    joints = [
        (
            spaced,
            index,
            f"{sentence.tokens[index - 1][-20:]} {token[:20]}",
            any(spaced[index - 1 : index + 2]),
        )
        for sentence, spaced in zip(sentences, spaces, strict=True)
        for index, token in enumerate(sentence.tokens)
        if token[0] < _PAST_LATIN and index and not spaced[index]
    ]
    lost = sum(bool(_TWO_NAMES.search(joint)) for _, _, joint, _ in joints) > _FUSED_NAMES_BY_CHANCE
    for spaced, index, joint, survived in joints:
        two_words = _TWO_NAMES if survived else _TWO_WORDS
        spaced[index] = bool(_NUMBER_AND_UNIT.search(joint) or (lost and two_words.search(joint)))
    return spaces
