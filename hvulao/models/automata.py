"""Finite automata as tables, and the walk of one over a text."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from hvulao.models.compiling import compiled, every

Node = TypeVar("Node", bound=Hashable)
Symbol = TypeVar("Symbol")

Nodes = NDArray[np.unsignedinteger[Any]]


def tabulate(
    step: Callable[[Node, Symbol], tuple[Node, int]], root: Node, alphabet: Sequence[Symbol]
) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """The next node and the output that `step` gives, for each node and symbol. The root is node 0."""
    nodes, numbers, cells = [root], {root: 0}, []
    for node in nodes:
        for symbol in alphabet:
            following, output = step(node, symbol)
            if following not in numbers:
                numbers[following] = len(nodes)
                nodes.append(following)
            cells.append((numbers[following], output))
    steps, outputs = np.array(cells, np.uint8).T.reshape(2, len(nodes), -1).copy()
    return steps, outputs


@compiled
def walk(symbols: NDArray[np.uint8], steps: Nodes) -> Nodes:
    """The node before each symbol, and after the last."""
    nodes = np.zeros(len(symbols) + 1, steps.dtype)
    after = nodes[1:]
    # Each step waits for the one before, so the text is walked from many places abreast, each from the root.
    part = int(len(symbols) ** 0.5) | 1
    for k in range(part):
        for at in every(k, len(symbols), part):
            after[at] = steps[nodes[at], symbols[at]]
    # Each walker then goes on into the next part until it meets that part's own path, a few steps in.
    for start in range(part, len(symbols), part):
        for k in range(start, len(symbols)):
            node = steps[nodes[k], symbols[k]]
            if node == after[k]:
                break
            after[k] = node
    return nodes
