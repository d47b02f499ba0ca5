"""The linear model compiled: one Aho–Corasick step and one addition of weights for each character."""

import numpy as np
from numpy.typing import NDArray

from hvulao.models.compiling import compiled
from hvulao.models.gaps import OPEN_AT_SPACE
from hvulao.models.linear_symbols import SYMBOLS, WINDOW, read_symbols
from hvulao.models.linear_weights import LANES, LONGEST, SCALE, Weights, levels


def build(weights: Weights) -> tuple[NDArray[np.uint32], NDArray[np.int16]]:
    """Each node's next node for each symbol, and its weights merged with those of all its suffixes."""
    nodes = len(weights.edges) + 1
    steps, merged = np.zeros((nodes, SYMBOLS), np.uint32), np.zeros((nodes, LANES), np.int16)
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
    return steps.ravel(), merged.ravel()


@compiled
def score(
    letters: NDArray[np.uint32],
    states: NDArray[np.uint8],
    table: NDArray[np.uint8],
    steps: NDArray[np.uint32],
    merged: NDArray[np.int16],
    at_space: NDArray[np.int16],
) -> NDArray[np.float32]:
    """The margin for a word starting at each character."""
    symbols, offsets = read_symbols(letters, states, table)
    sums = np.zeros(len(symbols) + LANES, np.int16)
    node = np.uint32(0)
    for k in range(len(symbols)):
        node = steps[np.uint64(node * SYMBOLS + symbols[k])]
        for lane in range(LANES):
            sums[np.uint64(k + lane)] += merged[np.uint64(node * LANES + lane)]
    scores = np.zeros(len(letters), np.float32)
    for k in range(WINDOW, len(symbols) - WINDOW):
        i = offsets[k]
        if i >= 0:
            total = np.int64(sums[k + LONGEST - 1])
            if states[i] == OPEN_AT_SPACE:
                for place in range(2 * WINDOW):
                    total += at_space[place, symbols[k - WINDOW + place]]
            scores[i] = total / SCALE
    return scores
