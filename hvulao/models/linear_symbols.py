"""Text as the linear model reads it: one spelling, no spaces, and an alphabet of 64 symbols."""

import numpy as np
from numpy.typing import NDArray

from hvulao.lao.characters import LAO_KINDS, Kind, kind_table
from hvulao.models.compiling import compiled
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
    table[-1] = _OTHER
    return table


_TABLE = _symbol_table()


@compiled
def read_symbols(
    letters: NDArray[np.uint32], states: NDArray[np.uint8]
) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """The symbols, and the offset in the text of each. A window of `EDGE`, at offset -1, parts the lines."""
    room = 2 * WINDOW
    for state in states:
        room += WINDOW if state == LINE_END else 1
    symbols, offsets, size = np.zeros(room, np.uint8), np.empty(room, np.int32), WINDOW
    offsets[:] = -1
    for i in range(len(letters)):
        if letters[i]:
            symbols[size], offsets[size] = _TABLE[min(letters[i], len(_TABLE) - 1)], i
            size += 1
        elif states[i] == LINE_END:
            size += WINDOW
    return symbols[: size + WINDOW], offsets[: size + WINDOW]
