"""What the rules say about the gap before each character, and so which gaps are left to a model."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hvulao.lao.characters import LAO_KINDS, Kind, code_points, kind_table
from hvulao.lao.clusters import DIGRAPHS, inseparable
from hvulao.lao.patterns import whole_runs
from hvulao.models.compiling import compiled

# The state of a character. Those below DROPPED are in a token, and describe the gap before the character.
# A model decides the OPEN gaps. The gap after the hyphen of ໂຄວິດ-19 is TIED: it goes as the one before.
JOIN, TIED, OPEN, OPEN_AT_SPACE, CUT, CUT_AT_SPACE, DROPPED, JOINER, LINE_END = range(9)

_TIGHT, _SPACED, _APART = range(3)
_RUNS = ({Kind.LATIN, Kind.DIGIT}, {Kind.FOREIGN}, {Kind.STOP})
_HO, _NIGGAHITA, _AA, _AM = map(ord, "ຫໍາຳ")
_AFTER_HO = tuple((ord(pair[1]), ord(letter)) for pair, letter in DIGRAPHS.items())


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
    [[[_state(a, b, distance) for b in Kind] for a in Kind] for distance in range(3)], np.uint8
)
_KINDS = kind_table()


@compiled
def _is_lao(kind: int) -> bool:
    return Kind.LAO.value <= kind <= Kind.DEPENDENT.value


@compiled
def _mark(
    points: NDArray[np.uint32], kinds: NDArray[np.uint8], keep_spaces: bool
) -> tuple[NDArray[np.uint8], NDArray[np.uint32], NDArray[np.int64]]:
    """The states and letters, and the stretches in which a pattern may join what the states cut."""
    states, letters = np.empty(len(points), np.uint8), points.copy()
    stretches, found = np.empty(len(points) + 2, np.int64), 0
    left, distance, last, before_last, start, searching = 0, _APART, 0, 0, 0, False
    for i in range(len(points)):
        point = points[i]
        kind = kinds[point]
        if kind >= Kind.ZERO_WIDTH.value:
            states[i], letters[i] = DROPPED, 0
            if kind == Kind.ZERO_WIDTH.value:
                states[i] = JOINER if point == 0x200D else DROPPED
                continue
            if kind == Kind.LINE_END.value:
                states[i] = LINE_END
            distance = _APART if keep_spaces or kind == Kind.LINE_END.value else max(distance, _SPACED)
            if searching:
                stretches[found], stretches[found + 1], searching = start, i, False
                found += 2
            continue
        states[i] = _STATES[distance, left, kind]
        if (
            left == Kind.HYPHEN.value
            and states[last] == states[i] == CUT
            and _is_lao(kinds[points[before_last]])
            and (_is_lao(kind) or kind == Kind.DIGIT.value)
        ):
            states[last], states[i] = OPEN, TIED
        if kind < Kind.LAO.value:
            if not searching and (distance != _TIGHT or _is_lao(left)):
                start = i
            searching |= kind == Kind.SIGN.value or (start < i and left < Kind.LATIN.value <= kind)
        elif distance == _TIGHT and letters[last] == _HO:
            for second, letter in _AFTER_HO:
                if point == second:
                    states[i], letters[last], letters[i] = JOIN, letter, 0
        elif (point == _AA) & ((letters[last] == _NIGGAHITA) | (letters[before_last] == _NIGGAHITA)):
            if states[i] == JOIN and letters[last] == _NIGGAHITA:
                letters[last], letters[i] = 0, _AM
            elif states[i] == JOIN and 0xEC8 <= letters[last] <= 0xECB:
                letters[before_last], letters[i] = 0, _AM
        if kind != Kind.MARK.value:
            left = kind
        elif distance != _TIGHT or left == Kind.LEADING.value:
            left, start = Kind.SYMBOL.value, start if searching else i
        distance, before_last, last = _TIGHT, last, i
    if searching:
        stretches[found], stretches[found + 1] = start, len(points)
        found += 2
    return states, letters, stretches[:found]


@compiled
def _protect(states: NDArray[np.uint8], runs: NDArray[np.int64]) -> None:
    for start, end, is_emoji in runs:
        for i in range(start + 1, end):
            if states[i] < DROPPED or (is_emoji and states[i] == JOINER):
                states[i] = JOIN


def find_gaps(text: str, keep_spaces: bool = False) -> Gaps:
    """Apply the rules of the script and the guidelines' patterns to `text`, which may hold many lines."""
    points = code_points(text)
    states, letters, stretches = _mark(points, _KINDS, keep_spaces)
    if len(stretches):
        edges = iter(stretches.tolist())
        runs = [
            (offset + start, offset + end, kind == "emoji")
            for offset, limit in zip(edges, edges, strict=True)
            for start, end, kind in whole_runs(text[offset:limit])
        ]
        if runs:
            _protect(states, np.array(runs, np.int64))
    return Gaps(points, states, letters)
