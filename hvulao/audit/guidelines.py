"""The segmentation guidelines (Appendix B of the paper) that can be checked without knowing the language."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

import regex

from hvulao.audit.faults import Fault, quoted
from hvulao.audit.spaces import LATIN_UNITS, likely_spaces
from hvulao.files.escaping import character_name
from hvulao.lao.characters import CONSONANTS, DEPENDENTS, LAO_LETTERS, LEADING_VOWELS
from hvulao.lao.patterns import protected_spans

# The rule for each kind of protected span, and what a message calls it.
_WHOLE = {
    "number": ("cut-number", "number"),
    "time": ("cut-number", "time"),
    "date": ("cut-number", "date"),
    "url": ("cut-address", "URL"),
    "email": ("cut-address", "e-mail address"),
    "hashtag": ("cut-address", "hashtag"),
    "mention": ("cut-address", "mention"),
    "latin": ("cut-latin-run", "Latin run"),
    "initials": ("cut-latin-run", "run of initials"),
}
_MAY_BE_PROTECTED = re.compile(f"[^{LAO_LETTERS} ,.]")
# A range or a list is several numbers, however tightly it is typed: 2016-2020, or 2020,2021.
_BETWEEN_NUMBERS = re.compile(r"-|(?<=\d{4}),")
_DEPENDENT = regex.compile(rf"[{DEPENDENTS}\p{{M}}]")
_LEADING = re.compile(f"[{LEADING_VOWELS}]")

# These two see a token with each protected span masked: a number as zeros, anything else as As.
_ATTACHED_PUNCTUATION = regex.compile(
    r"(?V1)(?:(?<!\w)|(?![-.'’&–]\w))([\p{P}--[_%]])\1*+"
    rf"|(?<=[{LAO_LETTERS}])-(?=A)|(?<=A)-(?=[{LAO_LETTERS}])"
)
_UNIT_BOUNDARY = regex.compile(
    rf"(?<=0)(?=[%‰°\p{{Sc}}{LAO_LETTERS}])|(?<=^\p{{Sc}}|[{LAO_LETTERS}]{{2}})(?=0)"
)
_LATIN_UNIT = re.compile(rf"([\d.,]+)({LATIN_UNITS})")
# Full stops that shorten a word, as in Mr., ດຣ. and ດີ.ຊີ., and the sign of a number.
_OWN_PUNCTUATION = regex.compile(
    rf"(?<=(?:^|_)(?:[A-Z][a-z]?|Mrs|Prof|Inc|Ltd|[{CONSONANTS}]{{1,2}})|\.\w{{1,4}})\.(?!\.)|^-(?=\d)"
)


def check_tokens(tokens: Sequence[str]) -> list[tuple[str, int, str]]:
    """The rule, the token's index from 0, and a message, for each guideline that a segmentation breaks."""
    return [(fault.rule, fault.start, fault.message) for fault in guideline_faults(tokens)]


def guideline_faults(tokens: Sequence[str], spaced: Sequence[bool] | None = None) -> Iterator[Fault]:
    """`spaced` says which tokens had a space before them. Without it, that is guessed."""
    for index, token in enumerate(tokens):
        for rule, message, pieces in _token_faults(token):
            yield Fault(rule, index, index + 1, message, pieces)
    if len(tokens) > 1 and _MAY_BE_PROTECTED.search("".join(tokens)):
        yield from _cut_runs(tokens, spaced or likely_spaces(tokens))


def _cut_runs(tokens: Sequence[str], spaced: Sequence[bool]) -> Iterator[Fault]:
    typed = [" " * space + token for space, token in zip(spaced, tokens, strict=True)]
    text = "".join(typed)
    starts = [end - len(token) for end, token in zip(accumulate(map(len, typed)), tokens, strict=True)]
    for start, end, kind in protected_spans(text):
        if kind not in _WHOLE:
            continue
        cuts = _BETWEEN_NUMBERS.finditer(text, start, end) if kind == "number" else ()
        edges = [start, *(offset for cut in cuts for offset in cut.span()), end]
        for left, right in zip(edges[::2], edges[1::2], strict=True):
            first, last = bisect_right(starts, left) - 1, bisect_left(starts, right)
            if kind in ("hashtag", "mention") and not text[left:right].isascii():
                # Lao has no space to show where such a name ends, and a # that opens a line is a bullet.
                last = first + (tokens[first] in "#@" and first > 0 and tokens[first - 1] != "&") + 1
            if last - first > 1:
                rule, name = _WHOLE[kind]
                stop = starts[last - 1] + len(tokens[last - 1])
                pieces = text[starts[first] : left], text[left : min(right, stop)], text[right:stop]
                message = f"the {name} {quoted([pieces[1]])} is cut into {quoted(tokens[first:last])}"
                yield Fault(rule, first, last, message, tuple(filter(None, pieces)))


@lru_cache(maxsize=2**16)
def _token_faults(token: str) -> tuple[tuple[str, str, tuple[str, ...]], ...]:
    """Each as the rule, the message, and the pieces to cut the token into."""
    found: list[tuple[str, str, tuple[str, ...]]] = []
    if _DEPENDENT.match(token):
        problem = f"starts with {character_name(token[0])}, which belongs to the letter before it"
        found.append(("starts-with-mark", f"{quoted([token])} {problem}", ()))
    if _LEADING.match(token[-1:]):
        problem = f"ends in {character_name(token[-1])}, which belongs to the letter after it"
        found.append(("ends-in-leading-vowel", f"{quoted([token])} {problem}", ()))
    for rule, what, cuts in _attachments(token):
        pieces = [token[a:b].strip("_") for a, b in pairwise(sorted({0, *cuts, len(token)}))]
        if len(parts := tuple(filter(None, pieces))) > 1:
            found.append((rule, f"{quoted([token])} has {what} attached, expected {quoted(parts)}", parts))
    return tuple(found)


def _attachments(token: str) -> Iterator[tuple[str, str, list[int]]]:
    if "ໆ" in token:
        yield "attached-repetition", "ໆ", [at for mark in re.finditer("ໆ", token) for at in mark.span()]
    if not _MAY_BE_PROTECTED.search(token) and "," not in token and "." not in token:
        return
    letters = list(token)
    for start, end, kind in protected_spans(token):
        letters[start:end] = ("0" if kind in ("number", "time", "date") else "A") * (end - start)
    for own in _OWN_PUNCTUATION.finditer(token):
        letters[own.start()] = "A" if own[0] == "." else "0"
    masked = "".join(letters).replace("…", ".")
    yield (
        "attached-punctuation",
        "punctuation",
        [at for m in _ATTACHED_PUNCTUATION.finditer(masked) for at in m.span()],
    )
    unit = _LATIN_UNIT.fullmatch(token)
    yield (
        "attached-unit",
        "a unit or a word",
        [unit.end(1)] if unit else [m.start() for m in _UNIT_BOUNDARY.finditer(masked)],
    )
