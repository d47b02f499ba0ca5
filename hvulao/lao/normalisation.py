"""Normal form for corpus text, and the spellings that count as the same."""

import re
import unicodedata

# Bodies of character classes, in the syntax that Python and JSON Schema patterns share.
ZERO_WIDTH = r"\u200b-\u200d\u2060\ufeff"
CONTROL = r"\u0000-\u001f\u007f-\u009f"
OTHER_SPACE = r"\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"

_UNUSUAL = re.compile(f"[{ZERO_WIDTH}{CONTROL}{OTHER_SPACE}]")
_SPACE_LIKE = re.compile(rf"[\t{OTHER_SPACE}]")
_AM_AROUND_TONE = re.compile("\u0ecd([\u0ec8-\u0ecb])\u0eb2")

TWO_CHARACTER_SPELLINGS = {"\u0ecd\u0eb2": "ຳ", "ຫນ": "ໜ", "ຫມ": "ໝ"}
"""Unicode relates these only by compatibility, so NFC keeps both spellings."""


def normalise(text: str) -> str:
    """NFC, with each tab or unusual space as a plain one and no zero-width or control characters."""
    if _UNUSUAL.search(text):
        text = _UNUSUAL.sub("", _SPACE_LIKE.sub(" ", text))
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """Spell ຳ, ໜ and ໝ as one character each. For comparing text, never for storing it."""
    if "\u0ecd" in text:
        text = _AM_AROUND_TONE.sub(lambda match: match[1] + "ຳ", text)
    for pair, single in TWO_CHARACTER_SPELLINGS.items():
        text = text.replace(pair, single)
    return text


def unspaced(text: str) -> str:
    """Normalised text without its spaces, or the `_` that upstream's tokens write for one."""
    return text.replace(" ", "").replace("_", "")


def content_key(text: str) -> str:
    """What is left of normalised text once its segmentation and equivalent spellings are set aside."""
    return fold(unspaced(text))


def letters_and_digits(text: str) -> str:
    """Normalised text without punctuation, symbols or spaces, in one spelling."""
    return fold("".join(c for c in text if unicodedata.category(c)[0] in "LMN"))
