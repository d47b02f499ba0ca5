"""A row's `text` and `spans`: the tokens' own characters, spaced as the raw line is."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

from hvulao.corpus.edits import blocks, carry

Spans = list[tuple[int, int]]

_RUN = re.compile(r"( *)([^ ]+)")


def lay_out(tokens: Sequence[str], raw: str | None) -> tuple[str, Spans]:
    """Both are normalised already. No space in the result comes from a word boundary that `raw` hides."""
    if raw is None:
        text, pieces = _space_where_words_fuse(tokens), tokens
    elif raw.replace(" ", "") == "".join(tokens):
        text, pieces = raw, tokens
    else:
        text, pieces = _space_as(raw, tokens)
    if text is not raw and not unicodedata.is_normalized("NFC", text):
        # A token that starts with a mark would combine with the one before it.
        text, pieces = "".join(f" {t}" if _combines(t[0]) else t for t in tokens).lstrip(" "), tokens
    return text, _spans(text, pieces)


def _combines(character: str) -> bool:
    return unicodedata.category(character)[0] == "M" or "\u1160" <= character <= "\u11ff"


def _spaced_script(character: str) -> bool:
    # Thai and Lao letters run together; their digits would fuse like any others.
    return character.isdigit() or (character.isalpha() and not "\u0e00" <= character <= "\u0eff")


def _space_where_words_fuse(tokens: Sequence[str]) -> str:
    pairs = zip(["", *tokens], tokens, strict=False)
    return "".join(f" {b}" if _spaced_script(a[-1:]) and _spaced_script(b[0]) else b for a, b in pairs)


def _space_as(raw: str, tokens: Sequence[str]) -> tuple[str, list[str]]:
    """The text, and the tokens without each `_` that the raw line lacks."""
    spaces, runs = zip(*_RUN.findall(raw), strict=True)
    characters = list("".join(tokens))
    stretches = blocks("".join(runs), "".join(tokens))
    ends = list(accumulate(map(len, tokens)))
    bounds = list(zip([0, *ends], ends, strict=False))
    in_raw = {i for block in stretches if block.equal for i in range(block.target_start, block.target_end)}
    for token, (start, end) in zip(tokens, bounds, strict=True):
        if "_" in token and token.strip("_"):
            for i in range(start, end):
                if characters[i] == "_" and i not in in_raw:
                    characters[i] = ""
    pieces = ["".join(characters[start:end]) for start, end in bounds]
    places = carry(accumulate(map(len, runs[:-1])), stretches)
    for place, space in dict(zip(places, spaces[1:], strict=True)).items():
        if place < len(characters) and (place in in_raw or not _combines(characters[place] or "_")):
            characters[place] = space + characters[place]
    return "".join(characters).strip(" "), pieces


def _spans(text: str, pieces: Sequence[str]) -> Spans:
    spans, end = [], 0
    for piece in pieces:
        start = end
        while text[start] == " ":
            start += 1
        if text.startswith(piece, start):
            end = start + len(piece)
        else:
            end = start
            for character in piece:
                end = text.index(character, end) + 1
        spans.append((start, end))
    return spans
