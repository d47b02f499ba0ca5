"""Text as the linear model reads it: one spelling, no spaces, and an alphabet of 64 symbols."""

import numpy as np
from numpy.typing import NDArray

from hvulao.lao.characters import LAO_KINDS, Kind, kind_table
from hvulao.models.compiling import compiled, every, spread
from hvulao.models.gaps import LINE_END

SYMBOLS = 64
WINDOW = 3
"""How many symbols the n-grams reach on each side of a gap."""

EDGE, _OTHER, _LETTER, _DIGIT, _HYPHEN, _STOP, FIRST_LAO = range(7)
"""`FIRST_LAO` itself stands for the rare letters, those of Pali and Khmu."""
_SPELT = "ກຂຄງຈຊຍດຕຖທນບປຜຝພຟມຢຣລວສຫອຮໜໝຯໆະັາຳິີຶືຸູົຼຽເແໂໃໄ່້໊໋໌ໍ"


def _symbol_table() -> NDArray[np.uint8]:
    of_kind = np.full(len(Kind), _OTHER, np.uint8)
    of_kind[[Kind.LATIN, Kind.FOREIGN]], of_kind[list(LAO_KINDS)] = _LETTER, FIRST_LAO
    of_kind[[Kind.DIGIT, Kind.HYPHEN, Kind.STOP]] = _DIGIT, _HYPHEN, _STOP
    table = of_kind[kind_table()[:0x1000]]
    table[list(map(ord, _SPELT))] = range(FIRST_LAO + 1, FIRST_LAO + 1 + len(_SPELT))
    table[0], table[-1] = EDGE, _OTHER
    return table


_TABLE = _symbol_table()
_LAST = np.uint32(len(_TABLE) - 1)


@compiled
def lay_out(
    letters: NDArray[np.uint32], states: NDArray[np.uint8]
) -> tuple[NDArray[np.uint8], NDArray[np.uint32]]:
    """The symbols, with a window of `EDGE` around each line, and each letter's place among them."""
    widths = np.empty_like(states)
    for i in every(0, len(letters)):
        widths[i] = (letters[i] > 0) + np.uint8(WINDOW) * (states[i] == LINE_END)
    spots, size = spread(widths, WINDOW)
    symbols = np.zeros(size + WINDOW, np.uint8)
    for i in every(0, len(letters)):
        symbols[spots[i]] = _TABLE[np.minimum(letters[i], _LAST)]
    return symbols, spots


def read_symbols(
    letters: NDArray[np.uint32], states: NDArray[np.uint8]
) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """The symbols, and the offset in the text of each. That of an `EDGE` is -1."""
    symbols, spots = lay_out(letters, states)
    offsets = np.full(len(symbols), -1, np.int32)
    offsets[spots[letters > 0]] = np.flatnonzero(letters)
    return symbols, offsets
