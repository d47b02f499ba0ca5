"""The linear model as data: patterns in a trie, and each one's weights for the gaps around it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from hvulao.errors import InputError
from hvulao.files.writing import atomic_file
from hvulao.models.linear_symbols import SYMBOLS, WINDOW

FILE = "weights.safetensors"

LANES = 32
"""The gaps that a pattern has weights for. As 16-bit integers they fill one cache line."""
LONGEST = LANES - WINDOW
"""The longest pattern, in symbols. It is also the lane of the gap that follows a pattern."""
SCALE = 512
"""The integer that stands for a weight of 1."""
MAX_NODES = 2**21


class Weights(NamedTuple):
    edges: NDArray[np.int32]
    """`parent * SYMBOLS + symbol` for node 1, 2 and so on, ascending. Node 0, the root, holds the bias."""
    cells: NDArray[np.int32]
    """`node * LANES + lane` for each of `values`."""
    values: NDArray[np.int16]
    at_space: NDArray[np.int16]
    """For a gap that had a space: a weight for each place in the window and each symbol."""


def levels(edges: NDArray[np.int32]) -> list[slice]:
    """The nodes of the patterns with one symbol, with two, and so on."""
    found = [slice(0, 1)]
    for _ in range(LONGEST):
        found.append(slice(found[-1].stop, 1 + int(np.searchsorted(edges, found[-1].stop * SYMBOLS))))
    return found[1:]


def write_weights(weights: Weights, folder: Path) -> None:
    with atomic_file(folder / FILE) as stream:
        stream.write(safetensors.numpy.save(weights._asdict()))


def read_weights(folder: Path) -> Weights:
    remedy = "copy the model's folder again, or train it again"
    try:
        weights = Weights(**safetensors.numpy.load_file(folder / FILE))
    except (OSError, TypeError, safetensors.SafetensorError) as error:
        raise InputError(f"{folder / FILE}: cannot be read as weights ({error}); {remedy}") from None
    if not _sound(weights):
        raise InputError(f"{folder / FILE}: its arrays are not those of a linear segmenter; {remedy}")
    return weights


def _sound(weights: Weights) -> bool:
    # Compiled loops check no index, so everything that they will index by is checked here.
    edges, cells, values, at_space = weights
    return bool(
        [array.dtype for array in weights] == [np.int32, np.int32, np.int16, np.int16]
        and edges.ndim == cells.ndim == 1
        and cells.shape == values.shape
        and at_space.shape == (2 * WINDOW, SYMBOLS)
        and len(edges) < MAX_NODES
        and (np.diff(edges.astype(np.int64), prepend=-1) > 0).all()
        and levels(edges)[-1].stop == len(edges) + 1
        and ((cells >= 0) & (cells < (len(edges) + 1) * LANES)).all()
    )
