"""The rules of the script, as the steps of two automata that read a text character by character."""

from typing import NamedTuple

from hvulao.lao.characters import LAO_KINDS, Kind
from hvulao.lao.clusters import DIGRAPHS, inseparable
from hvulao.lao.patterns import BEFORE_LAO

# The state of a character. Those below DROPPED are in a token, and describe the gap before the character.
# A model decides the OPEN gaps. The gap after the hyphen of ໂຄວິດ-19 is TIED: it goes as the one before.
JOIN, TIED, OPEN, OPEN_AT_SPACE, CUT, CUT_AT_SPACE, FIRST_IN_LINE, DROPPED, JOINER, LINE_END = range(10)
# These also change an earlier character, and become TIED or JOIN once they have.
ENDS_HYPHENATION, ENDS_DIGRAPH, ENDS_AM = range(10, 13)

NIGGAHITA, _TONES, _ZWJ = "\u0ecd", "\u0ec8\u0ec9\u0eca\u0ecb", "\u200d"
SINGLED_OUT = sorted({*"".join(DIGRAPHS), NIGGAHITA, *_TONES, "າ", _ZWJ, "\n", *BEFORE_LAO})
"""The characters that a rule tells from others of their kind."""

_TIGHT, _SPACED, _APART, _NEW_LINE = range(4)
_MARKED = "\u0301"
"""Stands for any `Kind.MARK`. A hyphen after one does not follow a Lao letter directly."""
_RUNS = ({Kind.LATIN, Kind.DIGIT}, {Kind.FOREIGN}, {Kind.STOP}, {Kind.TICK})


class Character(NamedTuple):
    kind: Kind
    text: str = ""
    """Given for those that are `SINGLED_OUT`."""


FIRM_SPACE = Character(Kind.SPACE, " ")
"""A space that is a boundary between Lao letters too."""


class Context(NamedTuple):
    """What the rules need to know of the text so far."""

    left: Kind = Kind.SYMBOL
    distance: int = _NEW_LINE
    begun: str = ""
    """The start of ໜ, ໝ or ຳ in two characters, a hyphen right after a Lao letter, or `_MARKED`."""


def step_to_state(context: Context, character: Character) -> tuple[Context, int]:
    """The context after `character`, and its state."""
    (left, distance, begun), (kind, text) = context, character
    if kind == Kind.LINE_END:
        return Context(distance=_NEW_LINE if text == "\n" else max(distance, _APART)), LINE_END
    if kind == Kind.ZERO_WIDTH:
        return context, JOINER if text == _ZWJ else DROPPED
    if kind == Kind.SPACE:
        return Context(left, max(distance, _APART if character == FIRM_SPACE else _SPACED), begun), DROPPED

    state = _state(left, kind, distance)
    if begun == "-" and state == CUT and (kind in LAO_KINDS or kind == Kind.DIGIT):
        state = ENDS_HYPHENATION
    elif begun + text in DIGRAPHS and distance == _TIGHT:
        state = ENDS_DIGRAPH
    elif begun.startswith(NIGGAHITA) and text == "າ" and state == JOIN:
        state = ENDS_AM

    if kind == Kind.HYPHEN and state == CUT and left in LAO_KINDS and begun != _MARKED:
        begun = "-"
    elif begun == NIGGAHITA and text and text in _TONES:
        begun += _TONES[0]
    elif kind == Kind.MARK:
        begun = _MARKED
    else:
        begun = text if text in ("ຫ", NIGGAHITA) else ""
    if kind == Kind.MARK:
        kind = left if distance == _TIGHT and left != Kind.LEADING else Kind.SYMBOL
    return Context(kind, _TIGHT, begun), state


def _state(left: Kind, right: Kind, distance: int) -> int:
    if distance == _NEW_LINE:
        return FIRST_IN_LINE
    in_lao = left in LAO_KINDS and right in LAO_KINDS
    if distance == _APART or (distance == _SPACED and not in_lao):
        return CUT_AT_SPACE
    if inseparable(left, right) or any(left in run and right in run for run in _RUNS):
        return JOIN
    if in_lao:
        return OPEN_AT_SPACE if distance == _SPACED else OPEN
    return CUT


class Stretch(NamedTuple):
    """Text without spaces that is not Lao, or that goes into Lao as a URL or a hashtag does."""

    words: int = 0
    """Up to two, and a sign counts as two: only then can a pattern join what the script's rules cut."""
    in_word: bool = False
    admits_lao: bool = False
    in_lao: bool = False


STARTS_STRETCH, ENDS_STRETCH, ENDS_WANTED_STRETCH = 1, 2, 3


def step_to_stretch(stretch: Stretch | None, character: Character) -> tuple[Stretch | None, int]:
    """The stretch that `character` is in, and whether one starts or has ended there."""
    kind, text = character
    if stretch is None and kind >= Kind.LAO:
        return None, 0
    words, in_word, admits_lao, in_lao = stretch or Stretch()
    if kind >= Kind.SPACE or (kind in LAO_KINDS and not admits_lao):
        return None, ENDS_WANTED_STRETCH if words > 1 else ENDS_STRETCH
    if kind == Kind.ZERO_WIDTH:
        return stretch, 0
    is_word, in_lao = kind in (Kind.LATIN, Kind.DIGIT), in_lao or kind in LAO_KINDS
    words = 2 if kind == Kind.SIGN else min(2, words + (is_word and not in_word))
    following = Stretch(words, is_word, in_lao or text in tuple(BEFORE_LAO), in_lao)
    return following, STARTS_STRETCH if stretch is None else 0
