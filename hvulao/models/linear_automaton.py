"""The linear model compiled: one Aho–Corasick step and one addition of weights for each character."""

import numpy as np
from numpy.typing import NDArray

from hvulao.models.compiling import compiled
from hvulao.models.decoding import write_tokens
from hvulao.models.gaps import OPEN_AT_SPACE, mark
from hvulao.models.linear_symbols import SYMBOLS, WINDOW, read_symbols
from hvulao.models.linear_weights import LANES, LONGEST, SCALE, Weights, levels

Steps = NDArray[np.uint16] | NDArray[np.uint32]

_WALKERS = 8
_CACHE_LINE = 64


def build(weights: Weights) -> tuple[Steps, NDArray[np.int16]]:
    """Each node's next node for each symbol, and its weights merged with those of all its suffixes."""
    nodes = len(weights.edges) + 1
    steps: Steps = np.zeros((nodes, SYMBOLS), np.uint16 if nodes <= 2**16 else np.uint32)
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
def _walk(symbols: NDArray[np.uint8], steps: Steps) -> NDArray[np.uint32]:
    """The node before each symbol, and after the last."""
    nodes = np.zeros(len(symbols) + 1, np.uint32)
    # Each step waits for memory, so the text is walked from several places in turn, each from the root.
    part = len(symbols) // _WALKERS
    for k in range(part):
        for walker in range(_WALKERS):
            at = np.uint32(walker * part + k)
            nodes[at + 1] = steps[nodes[at], symbols[at]]
    # Each walker then goes on into the next part until it meets that part's own path, a few steps in.
    for walker in range(1, _WALKERS + 1):
        for k in range(walker * part, len(symbols)):
            node = steps[nodes[k], symbols[k]]
            if node == nodes[k + 1] and walker < _WALKERS:
                break
            nodes[k + 1] = node
    return nodes


@compiled
def _add_up(nodes: NDArray[np.uint32], merged: NDArray[np.int16]) -> NDArray[np.int16]:
    """The sum of weights for each gap, `LONGEST` places along."""
    sums = np.zeros(len(nodes) + LANES, np.int16)
    # Additions that overlap wait for each other, hence the stride. With a constant in place of
    # `merged.shape[1]`, LLVM vectorises the outer loop instead, which is thirty times slower.
    for first in range(1, LANES + 1):
        for k in range(first, len(nodes), LANES):
            node = nodes[k]
            for lane in range(merged.shape[1]):
                sums[np.uint64(k + lane)] += merged[node, lane]
    return sums


@compiled
def score(
    letters: NDArray[np.uint32],
    states: NDArray[np.uint8],
    steps: Steps,
    merged: NDArray[np.int16],
    at_space: NDArray[np.int16],
) -> NDArray[np.float32]:
    """The margin for a word starting at each character."""
    symbols, offsets = read_symbols(letters, states)
    sums = _add_up(_walk(symbols, steps), merged)
    scores = np.zeros(len(letters), np.float32)
    for k in range(WINDOW, len(symbols) - WINDOW):
        i = offsets[k]
        if i >= 0:
            total = np.int64(sums[k + LONGEST])
            if states[i] == OPEN_AT_SPACE:
                for place in range(2 * WINDOW):
                    total += at_space[place, symbols[k - WINDOW + place]]
            scores[i] = total / SCALE
    return scores


@compiled
def segment_plain(
    points: NDArray[np.uint32],
    kinds: NDArray[np.uint8],
    keep_spaces: bool,
    steps: Steps,
    merged: NDArray[np.int16],
    at_space: NDArray[np.int16],
) -> NDArray[np.uint32] | None:
    """Every step in one call, because on one sentence the calls cost as much as the work.

    None if the text has to be searched for patterns, which only Python can do.
    """
    states, letters, stretches = mark(points, kinds, keep_spaces)
    if len(stretches):
        return None
    return write_tokens(points, states, score(letters, states, steps, merged, at_space))
