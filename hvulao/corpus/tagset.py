"""The corpus's 24 part-of-speech tags (Table 7 of the paper), and other corpora's."""

from collections.abc import Iterable
from pathlib import Path

from hvulao.errors import InputError
from hvulao.files.reading import read_text
from hvulao.lao.normalisation import normalise

Tagset = tuple[str, ...]

TAG_CLASSES = {
    "N": "noun",
    "V": "verb",
    "ADJ": "adjective",
    "ADV": "adverb",
    "PRE": "preposition",
    "COJ": "conjunction",
    "REL": "relative marker",
    "NUM": "numeral",
    "PUNCT": "punctuation",
    "PRS": "pronoun",
    "DMN": "demonstrative",
    "NEG": "negation",
    "CLF": "classifier or collective determiner",
    "FIX": "nominaliser or other fixed morpheme",
    "IAC": "interjection or discourse particle",
    "NTR": "neutral or question particle",
    "PRA": "auxiliary or modal",
    "PVA": "passive or causative marker",
    "TTL": "title",
    "IAQ": "interrogative adjunct",
    "IBQ": "approximation or quantifier",
    "PRN": "referential noun",
    "DAN": "determiner",
    "DBQ": "distributive quantifier",
}
TAGS: Tagset = tuple(TAG_CLASSES)
"""In the order of the dataset's `ClassLabel`."""


def read_tagset(given: str | Path | Iterable[str] | None) -> Tagset:
    """The corpus's tags by default; else those in a list, in a file, or in a string such as `N,V,ADJ`."""
    if given is None:
        return TAGS
    if isinstance(given, str | Path):
        listed = str(given) if "," in str(given) and not Path(str(given)[:200]).is_file() else None
        tags = (listed or read_text(Path(given))).replace(",", " ").split()
    else:
        tags = list(given)
    if not tags:
        raise InputError(f"{given}: names no tags; give one tag on each line, or a list such as N,V,ADJ")
    return tuple(dict.fromkeys(map(normalise, tags)))
