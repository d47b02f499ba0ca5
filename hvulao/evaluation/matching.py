"""Which words and boundaries two segmentations of one sentence share, even where their characters differ."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from hvulao.errors import DataError
from hvulao.lao.normalisation import content_key

MAX_ALIGNED_CHARACTERS = 50_000
"""For a sentence whose prediction has other characters. The others may be of any length."""

Pairs = list[tuple[int, int]]


class Match(NamedTuple):
    gold: Sequence[str]
    predicted: Sequence[str]
    words: Pairs
    """The numbers, in the gold and in the prediction, of each word that is right."""
    boundaries: Pairs
    """The same for each inner boundary that is right, numbered by the word after it."""
    characters_differ: bool


def match(gold: Sequence[str], predicted: Sequence[str]) -> Match:
    """Compare two lists of normalised words, none of them empty."""
    if "".join(gold) == "".join(predicted):
        return Match(gold, predicted, *_match_by_offset(gold, predicted), False)
    left, right = ([content_key(word) or word for word in side] for side in (gold, predicted))
    differ = content_key("".join(gold)) != content_key("".join(predicted))
    shared = _match_by_offset if "".join(left) == "".join(right) else _match_by_alignment
    return Match(gold, predicted, *shared(left, right), differ)


def _offsets(words: Sequence[str]) -> list[int]:
    return list(accumulate(map(len, words), initial=0))


def _match_by_offset(gold: Sequence[str], predicted: Sequence[str]) -> tuple[Pairs, Pairs]:
    numbers = {offset: number for number, offset in enumerate(_offsets(gold))}
    edges = [(numbers[offset], p) for p, offset in enumerate(_offsets(predicted)) if offset in numbers]
    return [(g, p) for (g, p), after in pairwise(edges) if after == (g + 1, p + 1)], edges[1:-1]


def _match_by_alignment(gold: Sequence[str], predicted: Sequence[str]) -> tuple[Pairs, Pairs]:
    counterpart = _align_characters(gold, predicted)
    gold_offsets = _offsets(gold)
    starting = {offset: number for number, offset in enumerate(gold_offsets[:-1])}
    words: Pairs = []
    boundaries: Pairs = []
    for p, (start, end) in enumerate(pairwise(_offsets(predicted))):
        g = starting.get(counterpart.get(start, -1))
        if g is not None and gold[g] == predicted[p] and counterpart.get(end - 1) == gold_offsets[g + 1] - 1:
            words.append((g, p))
        # Beside text that one side lacks, either neighbour may place the boundary, and each is found once.
        found = boundaries[-1][0] if boundaries else 0
        for candidate in (starting.get(counterpart.get(start - 1, -2) + 1), g):
            if p and candidate and candidate > found:
                boundaries.append((candidate, p))
                break
    return words, boundaries


def _align_characters(gold: Sequence[str], predicted: Sequence[str]) -> dict[int, int]:
    """For each predicted character that has one, the offset of its counterpart in the gold.

    Many alignments may need the fewest edits: a dropped word can lend its letters to the next one. So the
    alignment that pairs equal words is preferred, unless it needs more edits.
    """
    left, right = "".join(gold), "".join(predicted)
    if (length := max(len(left), len(right))) > MAX_ALIGNED_CHARACTERS:
        raise DataError(
            f"the prediction's characters differ from the gold's, and {length:,} are more than the limit of "
            f"{MAX_ALIGNED_CHARACTERS:,} for aligning them; put one sentence on each line"
        )
    at_left, at_right = _offsets(gold), _offsets(predicted)
    pieces = [
        (at_left[g], left[at_left[g] : at_left[g_end]], at_right[p], right[at_right[p] : at_right[p_end]])
        for g, g_end, p, p_end in _runs(gold, predicted)
    ]
    if sum(Levenshtein.distance(a, b) for _, a, _, b in pieces) > Levenshtein.distance(left, right):
        pieces = [(0, left, 0, right)]
    return {
        b_start + step.dest_start + i: a_start + step.src_start + i
        for a_start, a, b_start, b in pieces
        for step in Levenshtein.opcodes(a, b)
        if step.tag in ("equal", "replace")
        for i in range(step.src_end - step.src_start)
    }


def _runs(gold: Sequence[str], predicted: Sequence[str]) -> list[tuple[int, int, int, int]]:
    """Both sides cut at the ends of each run of equal words."""
    cuts = [(0, 0)]
    for block in Levenshtein.opcodes(gold, predicted).as_matching_blocks():
        cuts += [(block.a, block.b), (block.a + block.size, block.b + block.size)]
    return [(g, g_end, p, p_end) for (g, p), (g_end, p_end) in pairwise(cuts)]
