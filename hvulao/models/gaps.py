"""What the rules say about the gap before each character, and so which gaps are left to a model."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hvulao.lao.characters import Kind, code_points, kind_table, kinds
from hvulao.lao.clusters import DIGRAPHS
from hvulao.lao.patterns import whole_runs
from hvulao.models.automata import tabulate, walk
from hvulao.models.compiling import compiled, every, places
from hvulao.models.gap_rules import (
    CUT,
    CUT_AT_SPACE,
    DROPPED,
    ENDS_AM,
    ENDS_HYPHENATION,
    ENDS_WANTED_STRETCH,
    FIRM_SPACE,
    FIRST_IN_LINE,
    JOIN,
    JOINER,
    LINE_END,
    NIGGAHITA,
    OPEN,
    OPEN_AT_SPACE,
    SINGLED_OUT,
    TIED,
    Character,
    Context,
    step_to_state,
    step_to_stretch,
)

__all__ = [
    "CUT", "CUT_AT_SPACE", "DROPPED", "FIRST_IN_LINE", "JOIN", "LINE_END", "OPEN", "OPEN_AT_SPACE", "TIED",
    "Gaps", "alphabet_table", "find_gaps", "kept_before", "mark",
]  # fmt: skip

_ALPHABET = [
    *map(Character, Kind),
    *(Character(Kind(*kinds(text)), text) for text in SINGLED_OUT),
    FIRM_SPACE,
]
_NEXT_CONTEXT, _STATES = tabulate(step_to_state, Context(), _ALPHABET)
_NEXT_STRETCH, _STRETCH_EDGES = tabulate(step_to_stretch, None, _ALPHABET)
_NIGGAHITA, _AM = ord(NIGGAHITA), ord("ຳ")
_AFTER_HO = tuple((ord(pair[1]), ord(letter)) for pair, letter in DIGRAPHS.items())


class Gaps(NamedTuple):
    """Three arrays with one item for each character of a text."""

    points: NDArray[np.uint32]
    states: NDArray[np.uint8]
    letters: NDArray[np.uint32]
    """The code points with ຳ, ໜ and ໝ in one spelling, and 0 for what is dropped or spelt by a neighbour."""


@cache
def alphabet_table(keep_spaces: bool) -> NDArray[np.uint8]:
    """The number in the rules' alphabet of every code point."""
    table = kind_table().copy()
    table[list(map(ord, SINGLED_OUT))] = len(Kind) + np.arange(len(SINGLED_OUT))
    if keep_spaces:
        table[table == Kind.SPACE] = _ALPHABET.index(FIRM_SPACE)
    return table


@compiled
def kept_before(states: NDArray[np.uint8], i: int) -> int:
    """The offset of the last character before `i` that is in a token. There has to be one."""
    i -= 1
    while states[i] >= DROPPED:
        i -= 1
    return i


@compiled
def mark(
    points: NDArray[np.uint32], table: NDArray[np.uint8]
) -> tuple[NDArray[np.uint8], NDArray[np.uint32], NDArray[np.intp], NDArray[np.intp]]:
    """The states and the letters by the rules of the script, and where the wanted stretches start and end."""
    size = len(points)
    # One more line end closes the last stretch.
    read = np.full(size + 1, Kind.LINE_END.value, np.uint8)
    for i in every(0, size):
        read[i] = table[points[i]]
    contexts, stretches = walk(read, _NEXT_CONTEXT), walk(read, _NEXT_STRETCH)
    states, edges = np.empty_like(read), np.empty_like(read)
    for i in every(0, size + 1):
        states[i], edges[i] = _STATES[contexts[i], read[i]], _STRETCH_EDGES[stretches[i], read[i]]
    states, letters = states[:size], np.empty_like(points)
    for i in every(0, size):
        # A NUL is kept, and so needs a letter other than 0.
        letters[i] = np.maximum(points[i], 1) * ((states[i] < DROPPED) | (states[i] > LINE_END))
    _look_back(states, letters)
    starts_and_ends = places(edges > 0)
    starts, ends = starts_and_ends[::2], starts_and_ends[1::2]
    wanted = edges[ends] == ENDS_WANTED_STRETCH
    return states, letters, starts[wanted], ends[wanted]


@compiled
def _look_back(states: NDArray[np.uint8], letters: NDArray[np.uint32]) -> None:
    """Settle the few states that also change an earlier character."""
    for i in places(states > LINE_END):
        last = kept_before(states, i)
        if states[i] == ENDS_HYPHENATION:
            states[last], states[i] = OPEN, TIED
        elif states[i] == ENDS_AM:
            circle = last if letters[last] == _NIGGAHITA else kept_before(states, last)
            states[i], letters[circle], letters[i] = JOIN, 0, _AM
        else:
            for second, letter in _AFTER_HO:
                if letters[i] == second:
                    states[i], letters[last], letters[i] = JOIN, letter, 0


@compiled
def _protect(states: NDArray[np.uint8], runs: NDArray[np.int64]) -> None:
    for start, end, is_emoji in runs:
        for i in range(start + 1, end):
            if states[i] < DROPPED or (is_emoji and states[i] == JOINER):
                states[i] = JOIN


def find_gaps(text: str, keep_spaces: bool = False) -> Gaps:
    """Apply the rules of the script and the guidelines' patterns to `text`, which may hold many lines."""
    points = code_points(text)
    states, letters, starts, ends = mark(points, alphabet_table(keep_spaces))
    runs = [
        (offset + start, offset + end, kind == "emoji")
        for offset, limit in zip(starts.tolist(), ends.tolist(), strict=True)
        for start, end, kind in whole_runs(text[offset:limit])
    ]
    if runs:
        _protect(states, np.array(runs, np.int64))
    return Gaps(points, states, letters)
