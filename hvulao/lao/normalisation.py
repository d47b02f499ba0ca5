"""Normal form for corpus text, and the spellings that count as the same."""

import re
import unicodedata
from itertools import groupby

# Bodies of character classes, in the syntax that Python and JSON Schema patterns share.
ZERO_WIDTH = r"\u200b-\u200d\u2060\ufeff"
CONTROL = r"\u0000-\u001f\u007f-\u009f"
OTHER_SPACE = r"\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"

_INVISIBLE = re.compile(f"[{ZERO_WIDTH}{CONTROL}]")
_SPACE_LIKE = re.compile(r"[^\S ]")
_MAYBE_OTHER = re.compile(r"[^\w\u0eb1\u0eb4-\u0ebc\u0ec8-\u0ecd]|_")  # `\w` leaves out all marks
_LONG_TEXT = 1000

TWO_CHARACTER_SPELLINGS = {"\u0ecd\u0eb2": "ຳ", "ຫນ": "ໜ", "ຫມ": "ໝ"}
"""Unicode relates these only by compatibility, so NFC keeps both spellings."""

# A tone mark can also stand between the two halves of ຳ.
_TWO_CHARACTERS = re.compile("|".join([*TWO_CHARACTER_SPELLINGS, "\u0ecd[\u0ec8-\u0ecb]\u0eb2"]))


def nfc(text: str) -> str:
    """NFC in linear time. CPython puts a run of marks in order by insertion, which is quadratic."""
    if len(text) > _LONG_TEXT and not unicodedata.is_normalized("NFC", text):
        runs = groupby(text, lambda character: unicodedata.combining(character) > 0)
        text = "".join(["".join(sorted(run, key=unicodedata.combining)) for _, run in runs])
    return unicodedata.normalize("NFC", text)


def normalise(text: str) -> str:
    """NFC, with a plain space for any other whitespace, and no zero-width or control characters."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", _SPACE_LIKE.sub(" ", text))
    return nfc(text)


def fold(text: str) -> str:
    """Spell ຳ, ໜ and ໝ as one character each. For comparing text, never for storing it."""
    return _TWO_CHARACTERS.sub(lambda match: TWO_CHARACTER_SPELLINGS.get(match[0]) or f"{match[0][1]}ຳ", text)


def unspaced(text: str) -> str:
    """Normalised text without its spaces, or the `_` that upstream's tokens write for one."""
    return text.replace(" ", "").replace("_", "")


def content_key(text: str) -> str:
    """What is left of normalised text once its segmentation and equivalent spellings are set aside."""
    return fold(unspaced(text))


def letters_and_digits(text: str) -> str:
    """Normalised text without punctuation, symbols or spaces, in one spelling."""
    return fold(_MAYBE_OTHER.sub(lambda match: match[0] * (unicodedata.category(match[0])[0] in "LMN"), text))
