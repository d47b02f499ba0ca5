"""The kinds of character that the rules of segmentation tell apart."""

from enum import IntEnum
from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from hvulao.lao.normalisation import ZERO_WIDTH

# Bodies of character classes.
CONSONANTS = r"\u0e81-\u0eae\u0edc-\u0edf"
LEADING_VOWELS = r"\u0ec0-\u0ec4"
DEPENDENTS = r"\u0eb0-\u0ebd\u0ec8-\u0ece"
"""Vowels, tones and signs that are written after, above or below a consonant."""
LAO_LETTERS = rf"{CONSONANTS}{LEADING_VOWELS}{DEPENDENTS}ຯໆ"
PICTOGRAPHS = r"\p{Extended_Pictographic}\p{Regional_Indicator}"


class Kind(IntEnum):
    SYMBOL = 0
    """Punctuation, and whatever is of no other kind."""
    HYPHEN = 1
    STOP = 2
    TICK = 3
    """An apostrophe or a backtick. Doubled, it is one quotation mark."""
    SIGN = 4
    """Can open a token of several characters: `#`, `@` or an emoji."""
    LATIN = 5
    DIGIT = 6
    """Of any script, Lao too."""
    FOREIGN = 7
    """A letter that is neither Lao nor Latin."""
    LAO = 8
    """A consonant, ໆ or ຯ."""
    LEADING = 9
    DEPENDENT = 10
    MARK = 11
    """Any other character that belongs to the one before it, such as an accent or a skin tone."""
    ZERO_WIDTH = 12
    SPACE = 13
    LINE_END = 14


LAO_KINDS = frozenset({Kind.LAO, Kind.LEADING, Kind.DEPENDENT})

# A later entry overrides an earlier one.
_MEMBERS = {
    Kind.FOREIGN: r"\p{L}",
    Kind.LATIN: r"\p{Latin}",
    Kind.DIGIT: r"\d",
    Kind.HYPHEN: r"\-",
    Kind.STOP: ".",
    Kind.TICK: "'`",
    Kind.SIGN: f"#@{PICTOGRAPHS}",
    Kind.MARK: r"\p{M}\p{Cf}\p{Emoji_Modifier}",
    Kind.LAO: LAO_LETTERS,
    Kind.LEADING: LEADING_VOWELS,
    Kind.DEPENDENT: DEPENDENTS,
    Kind.ZERO_WIDTH: ZERO_WIDTH,
    Kind.SPACE: r"\s\x1c-\x1f",
    Kind.LINE_END: r"\r\n",
}


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(str.encode(text, "utf-32-le", "surrogatepass"), np.uint32)


def text_of(points: NDArray[np.uint32]) -> str:
    return str(points.data, "utf-32-le", "surrogatepass")


@cache
def kind_table() -> NDArray[np.uint8]:
    """The `Kind` of every code point."""
    table = np.zeros(0x110000, np.uint8)
    # Past the first two planes Unicode has only ideographs, tags and variation selectors.
    table[0x20000:0x40000], table[0xE0000:0xE1000] = Kind.FOREIGN, Kind.MARK
    two_planes = text_of(np.arange(0x20000, dtype=np.uint32))
    for kind, members in _MEMBERS.items():
        for run in regex.finditer(f"[{members}]+", two_planes):
            table[run.start() : run.end()] = kind
    return table


def kinds(text: str) -> list[int]:
    """The `Kind` of each character."""
    found: list[int] = kind_table()[code_points(text)].tolist()
    return found
