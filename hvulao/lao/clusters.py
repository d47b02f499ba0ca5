"""Clusters: the runs of characters that no word boundary can fall inside, whatever the words are."""

from hvulao.lao.characters import Kind, kinds
from hvulao.lao.normalisation import TWO_CHARACTER_SPELLINGS
from hvulao.lao.patterns import whole_runs

DIGRAPHS = {pair: letter for pair, letter in TWO_CHARACTER_SPELLINGS.items() if pair[0] == "ຫ"}
"""Two consonants that are one letter, and its other spelling."""


def inseparable(left: int, right: int) -> bool:
    """Whether neighbours of these two kinds are always in one word."""
    return left == Kind.LEADING or right in (Kind.DEPENDENT, Kind.MARK)


def cluster_starts(text: str) -> list[int]:
    """The offsets at which `text` may be cut, 0 included. Each space is a cluster of its own.

    Numbers and Latin words are not clusters: `patterns.protected_spans` finds those.
    """
    found = kinds(text)
    emoji = whole_runs(text) if Kind.SIGN in found else []
    inside = {offset for start, end, kind in emoji if kind == "emoji" for offset in range(start + 1, end)}
    starts, last = [0] if text else [], 0
    for offset, kind in enumerate(found):
        if not offset or kind == Kind.ZERO_WIDTH:
            continue
        if max(kind, found[last]) >= Kind.SPACE or not (
            inseparable(found[last], kind) or text[last] + text[offset] in DIGRAPHS or offset in inside
        ):
            starts.append(offset)
        last = offset
    return starts
