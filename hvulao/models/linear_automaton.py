"""The linear model compiled: one Aho–Corasick step and one addition of weights for each character."""

import numpy as np
from numpy.typing import NDArray

from hvulao.models.automata import Nodes, walk
from hvulao.models.compiling import compiled, every, places
from hvulao.models.decoding import write_tokens
from hvulao.models.gaps import OPEN_AT_SPACE, mark
from hvulao.models.linear_symbols import SYMBOLS, WINDOW, lay_out
from hvulao.models.linear_weights import LANES, LONGEST, SCALE, Weights, levels

_UNIT = np.float32(1 / SCALE)
_CACHE_LINE = 64


def build(weights: Weights) -> tuple[Nodes, NDArray[np.int16]]:
    """Each node's next node for each symbol, and its weights merged with those of all its suffixes."""
    nodes = len(weights.edges) + 1
    steps: Nodes = np.zeros((nodes, SYMBOLS), np.uint16 if nodes <= 2**16 else np.uint32)
    memory = np.zeros((nodes + 1) * LANES, np.int16)
    merged = memory[-memory.ctypes.data % _CACHE_LINE // memory.itemsize :][: nodes * LANES].reshape(
        nodes, LANES
    )
    merged.flat[weights.cells] = weights.values
    suffixes = np.zeros(nodes, np.uint32)
    # A node's longest suffix is on an earlier level, so that a whole level can be done at once.
    above = slice(0, 1)
    for level in levels(weights.edges):
        parents, symbols = np.divmod(weights.edges[level.start - 1 : level.stop - 1], SYMBOLS)
        steps[above] = steps[suffixes[above]]
        suffixes[level] = steps[parents, symbols]
        steps[parents, symbols] = np.arange(level.start, level.stop)
        merged[level] += merged[suffixes[level]]
        above = level
    steps[above] = steps[suffixes[above]]
    return steps, merged


@compiled
def _add_up(nodes: Nodes, merged: NDArray[np.int16]) -> NDArray[np.int16]:
    """The sum of weights for each gap, `LONGEST` places along."""
    # A row takes the weights of `LANES` nodes in turn. Its second half is the next row's first.
    count = len(nodes) // LANES + 2
    rows = np.zeros((count, 2 * LANES), np.int16)
    for first in range(LANES):
        apart = nodes[first::LANES]
        for row in every(0, len(apart)):
            node, gaps = apart[row], rows[row, first:]
            # With a constant in place of the shape, LLVM vectorises the outer loop: thirty times slower.
            for lane in every(0, merged.shape[1]):
                gaps[..., lane] += merged[node, lane]
    sums = rows[:, :LANES].copy()
    for row in every(0, count - 1):
        gaps, spilt = sums[1:][row], rows[row, LANES:]
        for lane in every(0, merged.shape[1]):
            gaps[..., lane] += spilt[..., lane]
    return sums.ravel()


@compiled
def score(
    letters: NDArray[np.uint32],
    states: NDArray[np.uint8],
    steps: Nodes,
    merged: NDArray[np.int16],
    at_space: NDArray[np.int16],
) -> NDArray[np.float32]:
    """The margin for a word starting at each letter."""
    symbols, spots = lay_out(letters, states)
    sums = _add_up(walk(symbols, steps), merged)[LONGEST:]
    scores = np.empty(len(letters), np.float32)
    for i in every(0, len(letters)):
        scores[i] = sums[spots[i]] * _UNIT
    spaces = places(states == OPEN_AT_SPACE)
    for place in range(2 * WINDOW):
        for k in every(0, len(spaces)):
            scores[spaces[k]] += at_space[place, symbols[spots[spaces[k]] + place - WINDOW]] * _UNIT
    return scores


@compiled
def segment_plain(
    points: NDArray[np.uint32],
    table: NDArray[np.uint8],
    steps: Nodes,
    merged: NDArray[np.int16],
    at_space: NDArray[np.int16],
) -> NDArray[np.uint32] | None:
    """Every step in one call, because on one sentence the calls cost as much as the work.

    None if the text has to be searched for patterns, which only Python can do.
    """
    states, letters, stretches, _ = mark(points, table)
    if len(stretches):
        return None
    return write_tokens(points, states, score(letters, states, steps, merged, at_space))
