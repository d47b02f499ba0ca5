"""What the rules say about the gap before each character, and so which gaps are left to a model."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hvulao.lao.characters import LAO_KINDS, Kind, code_points, kind_table
from hvulao.lao.clusters import DIGRAPHS, inseparable
from hvulao.lao.patterns import BEFORE_LAO, whole_runs
from hvulao.models.compiling import compiled

# The state of a character. Those below DROPPED are in a token, and describe the gap before the character.
# A model decides the OPEN gaps. The gap after the hyphen of ໂຄວິດ-19 is TIED: it goes as the one before.
JOIN, TIED, OPEN, OPEN_AT_SPACE, CUT, CUT_AT_SPACE, DROPPED, JOINER, LINE_END = range(9)

_TIGHT, _SPACED, _APART = range(3)
_RUNS = ({Kind.LATIN, Kind.DIGIT}, {Kind.FOREIGN}, {Kind.STOP}, {Kind.TICK})
_HO, _NIGGAHITA, _AA, _AM, _FIRST_TONE, _LAST_TONE, _ZWJ = map(ord, "ຫ\u0ecdາຳ\u0ec8\u0ecb\u200d")
_AFTER_HO = tuple((ord(pair[1]), ord(letter)) for pair, letter in DIGRAPHS.items())
_BEFORE_LAO = tuple(map(ord, BEFORE_LAO))


class Gaps(NamedTuple):
    """Three arrays with one item for each character of a text."""

    points: NDArray[np.uint32]
    states: NDArray[np.uint8]
    letters: NDArray[np.uint32]
    """The code points with ຳ, ໜ and ໝ in one spelling, and 0 for what is dropped or spelt by a neighbour."""


def _state(left: Kind, right: Kind, distance: int) -> int:
    in_lao = left in LAO_KINDS and right in LAO_KINDS
    if distance == _APART or (distance == _SPACED and not in_lao):
        return CUT_AT_SPACE
    if inseparable(left, right) or any({left, right} <= run for run in _RUNS):
        return JOIN
    if in_lao:
        return OPEN_AT_SPACE if distance == _SPACED else OPEN
    return CUT


_STATES = np.array(
    [[[_state(left, right, distance) for right in Kind] for left in Kind] for distance in range(3)], np.uint8
)
KINDS = kind_table()


@compiled
def _is_lao(kind: int) -> bool:
    return Kind.LAO.value <= kind <= Kind.DEPENDENT.value


@compiled
def mark(
    points: NDArray[np.uint32], kinds: NDArray[np.uint8], keep_spaces: bool
) -> tuple[NDArray[np.uint8], NDArray[np.uint32], list[int]]:
    """The states and the letters by the rules of the script, and `_stretches` for the patterns."""
    states, letters = np.empty(len(points), np.uint8), np.empty(len(points), np.uint32)
    left, distance, last, before_last = 0, _APART, 0, 0
    for i in range(len(points)):
        point = points[i]
        kind = kinds[point]
        if kind >= Kind.ZERO_WIDTH.value:
            states[i], letters[i] = JOINER if point == _ZWJ else DROPPED, 0
            if kind == Kind.LINE_END.value:
                states[i], distance = LINE_END, _APART
            elif kind == Kind.SPACE.value:
                distance = max(distance, _APART if keep_spaces else _SPACED)
            continue
        # A NUL is kept, and so needs a letter other than 0.
        states[i], letters[i] = _STATES[distance, left, kind], max(point, 1)
        if left == Kind.HYPHEN.value:
            joins = _is_lao(kinds[points[before_last]]) and (_is_lao(kind) or kind == Kind.DIGIT.value)
            if joins and states[last] == states[i] == CUT:
                states[last], states[i] = OPEN, TIED
        elif distance == _TIGHT and letters[last] == _HO:
            for second, letter in _AFTER_HO:
                if point == second:
                    states[i], letters[last], letters[i] = JOIN, letter, 0
        elif (point == _AA) & ((letters[last] == _NIGGAHITA) | (letters[before_last] == _NIGGAHITA)):
            circle = before_last if _FIRST_TONE <= letters[last] <= _LAST_TONE else last
            if states[i] == JOIN and letters[circle] == _NIGGAHITA:
                letters[circle], letters[i] = 0, _AM
        if kind != Kind.MARK.value:
            left = kind
        elif distance != _TIGHT or left == Kind.LEADING.value:
            left = Kind.SYMBOL.value
        distance, before_last, last = _TIGHT, last, i
    return states, letters, _stretches(points, kinds)


@compiled
def _stretches(points: NDArray[np.uint32], kinds: NDArray[np.uint8]) -> list[int]:
    """The starts and ends of the only places where a pattern can join what the script's rules cut.

    Each has a sign, or punctuation between letters or digits. Searching only there spares most of a text.
    """
    edges, end = [], 0
    for start in range(len(points)):
        if kinds[points[start]] >= Kind.LAO.value or start < end:
            continue
        has_sign, words, in_word, into_lao, last = False, 0, False, False, 0
        for end in range(start, len(points) + 1):
            kind = kinds[points[end]] if end < len(points) else Kind.SPACE.value
            into_lao |= _is_lao(kind) and last in _BEFORE_LAO
            if kind >= Kind.SPACE.value or (_is_lao(kind) and not into_lao):
                break
            if kind != Kind.ZERO_WIDTH.value:
                is_word = Kind.LATIN.value <= kind <= Kind.DIGIT.value
                has_sign |= kind == Kind.SIGN.value
                words += is_word and not in_word
                in_word, last = is_word, points[end]
        if has_sign or words > 1:
            edges.append(start)
            edges.append(end)
    return edges


@compiled
def _protect(states: NDArray[np.uint8], runs: NDArray[np.int64]) -> None:
    for start, end, is_emoji in runs:
        for i in range(start + 1, end):
            if states[i] < DROPPED or (is_emoji and states[i] == JOINER):
                states[i] = JOIN


def find_gaps(text: str, keep_spaces: bool = False) -> Gaps:
    """Apply the rules of the script and the guidelines' patterns to `text`, which may hold many lines."""
    points = code_points(text)
    states, letters, edges = mark(points, KINDS, keep_spaces)
    runs = [
        (offset + start, offset + end, kind == "emoji")
        for offset, limit in zip(edges[::2], edges[1::2], strict=True)
        for start, end, kind in whole_runs(text[offset:limit])
    ]
    if runs:
        _protect(states, np.array(runs, np.int64))
    return Gaps(points, states, letters)
