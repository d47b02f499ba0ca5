"""Edits between two sequences, in time that grows with their length and not with its square."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

MAX_EDITS = 1000
"""Sequences further apart than this count as wholly different between their common ends."""

RELATED = 0.5
"""The least similarity of two versions of a sentence. Unrelated Lao sentences score about 0.2."""


class Block(NamedTuple):
    """`source[start:end]` became `target[target_start:target_end]`."""

    equal: bool
    start: int
    end: int
    target_start: int
    target_end: int


def distance(source: str, target: str) -> int:
    edits = Levenshtein.distance(source, target, score_cutoff=MAX_EDITS)
    return edits if edits <= MAX_EDITS else max(len(source), len(target))


def similarity(source: str, target: str) -> float:
    return 1 - distance(source, target) / max(len(source), len(target), 1)


def blocks(source: Sequence[Hashable], target: Sequence[Hashable]) -> list[Block]:
    """Equal and unequal stretches in turn, covering both sequences."""
    edits = Levenshtein.distance(source, target, score_cutoff=MAX_EDITS)
    if edits > MAX_EDITS:
        head = Prefix.similarity(source, target)
        tail = Postfix.similarity(source[head:], target[head:])
        end, target_end = len(source) - tail, len(target) - tail
        return [
            Block(True, 0, head, 0, head),
            Block(False, head, end, head, target_end),
            Block(True, end, len(source), target_end, len(target)),
        ]
    found: list[Block] = []
    for tag, start, end, target_start, target_end in Levenshtein.opcodes(
        source, target, score_hint=edits
    ).as_list():
        if tag != "equal" and found and not found[-1].equal:
            _, start, _, target_start, _ = found.pop()
        found.append(Block(tag == "equal", start, end, target_start, target_end))
    return found


def carry(offsets: Iterable[int], stretches: list[Block]) -> list[int]:
    """Where ascending offsets of the source fall in the target, each before the same character."""
    carried, index = [], 0
    for offset in offsets:
        while index < len(stretches) - 1 and stretches[index].end <= offset:
            index += 1
        block = stretches[index] if stretches else Block(True, 0, 0, 0, 0)
        inside = min(block.target_start + offset - block.start, block.target_end)
        carried.append(inside if offset < block.end else block.target_end)
    return carried
