"""Faults in how Lao is typed. Most look right on a screen, and NFC mends none of them."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html.entities import name2codepoint

from hvulao.audit.faults import Fault, quoted
from hvulao.files.escaping import character_name
from hvulao.lao.characters import CONSONANTS, LAO_LETTERS, LEADING_VOWELS
from hvulao.lao.normalisation import TWO_CHARACTER_SPELLINGS, fold, nfc

_TONE = "\u0ec8-\u0ecb"
_VOWEL_MARK = "\u0eb1\u0eb4-\u0eb9\u0ebb\u0ecd"
_SUBSCRIPT_LO = "\u0ebc"
_AM_IN_TWO = re.compile(f"\u0ecd[{_TONE}]?າ")

# What follows a consonant is typed in this order.
_ORDER = [re.compile(f"[{part}]") for part in (_SUBSCRIPT_LO, _VOWEL_MARK, _TONE, "ຳ")]
_STACK = re.compile(f"[{_SUBSCRIPT_LO}{_VOWEL_MARK}{_TONE}ຳ]{{2,}}")
_DOUBLED_VOWEL = re.compile("([ະາແໂໃໄ])\\1+")
_TONE_AFTER_VOWEL = re.compile(f"([ະາຽ])([{_TONE}])")
_TONE_BEFORE_CONSONANT = re.compile(f"(?<=[{LEADING_VOWELS}])([{_VOWEL_MARK}{_TONE}]+)([{CONSONANTS}])")

_LAO = re.compile(f"[{LAO_LETTERS}]")
_THAI = re.compile("[\u0e01-\u0e3a\u0e40-\u0e4e]")
# The Lao block mirrors the Thai one, but some of the counterparts are used only for Pali.
_THAI_TO_LAO = {ord(letter) - 0x80: letter for letter in "ກຂຄງຈຊຍດຕຖທນບປຜຝພຟມຣລວສຫອຮະັາຳິີຶືຸູເແໂໃໄໆ່້໊໋໌ໍ"} | {
    ord("ย"): "ຍ"
}

_MAY_HOLD_ENTITY = re.compile("[&A-Za-z]")
# Upstream tokenised its entities, and sometimes dropped the & or the semicolon.
_ENTITY = re.compile(
    r"(?:& ?)?(?<![^ &])(quot|apos|nbsp|[lr]aquo|[lr][sd]quo)\b(?: ?;)?"
    r"|& ?(# ?(?:\d{2,6}|x[\da-f]{2,5})|[a-z]{2,8}\d{0,2}) ?;",
    re.IGNORECASE,
)


def spelling_faults(tokens: Sequence[str]) -> Iterator[Fault]:
    for index, token in enumerate(tokens):
        for rule, problem, mended in _word_faults(token):
            remedy = f", expected {quoted([mended])}" if mended else ""
            message = f"{quoted([token])} has {problem}{remedy}"
            yield Fault(rule, index, index + 1, message, (mended,) if mended else ())
    yield from _entities(tokens)


@lru_cache(maxsize=2**16)
def _word_faults(word: str) -> tuple[tuple[str, str, str | None], ...]:
    """Each as the rule, the problem in words, and the word mended."""
    found = {}
    for check in (_doubled, _misordered, _double_e, _thai):
        for rule, problem, mended in check(word):
            found[rule] = (rule, problem, mended)
            break
    return tuple(found.values())


def _rank(mark: str) -> int:
    return next(rank for rank, kind in enumerate(_ORDER) if kind.match(mark))


def _in_order(word: str) -> str:
    return nfc(_STACK.sub(lambda match: "".join(sorted(match[0], key=_rank)), word))


def _doubled(word: str) -> Iterator[tuple[str, str, str | None]]:
    for stack in _STACK.findall(word):
        # The circle of ຳ takes the place of a vowel mark.
        places = [1 if mark == "ຳ" else _rank(mark) for mark in stack]
        for position, place in enumerate(places):
            if (first := places.index(place)) < position:
                once = _STACK.sub(lambda match: "".join(dict.fromkeys(match[0])), word)
                if stack[first] == stack[position]:
                    yield "doubled-mark", f"{character_name(stack[first])} twice", _in_order(once)
                both = f"both {character_name(stack[first])} and {character_name(stack[position])}"
                mended = word.replace(stack, stack.replace("\u0ecd", "")) if "ຳ" in stack else word
                yield "doubled-mark", f"{both} on one letter", None if mended == word else mended
    if vowel := _DOUBLED_VOWEL.search(word):
        yield "doubled-mark", f"{character_name(vowel[1])} twice", _DOUBLED_VOWEL.sub(r"\1", word)


def _misordered(word: str) -> Iterator[tuple[str, str, str | None]]:
    # A tone mark may stand on either side of the circle when ຳ is spelt in two characters.
    spelt = fold(word) if "\u0ecd" in word else word
    mended = _TONE_BEFORE_CONSONANT.sub(r"\2\1", _TONE_AFTER_VOWEL.sub(r"\2\1", spelt))
    mended = _in_order(mended)
    if mended != spelt and not any(_doubled(word)):
        at = next(i for i, (was, now) in enumerate(zip(spelt, mended, strict=True)) if was != now)
        yield "misordered-marks", f"{character_name(spelt[at])} before {character_name(mended[at])}", mended


def _double_e(word: str) -> Iterator[tuple[str, str, str | None]]:
    if "ເເ" in word:
        yield "double-e", "ເ twice for ແ", word.replace("ເເ", "ແ")


def _thai(word: str) -> Iterator[tuple[str, str, str | None]]:
    if (letters := _THAI.findall(word)) and _LAO.search(word):
        mended = word.translate(_THAI_TO_LAO)
        names = ", ".join(map(character_name, list(dict.fromkeys(letters))[:3]))
        yield "thai-letter", f"{names} among Lao letters", None if _THAI.search(mended) else mended


def _entities(tokens: Sequence[str]) -> Iterator[Fault]:
    """A token that holds several is reported for the first."""
    line = " ".join(tokens)
    start = end = reached = 0
    for match in _ENTITY.finditer(line) if _MAY_HOLD_ENTITY.search(line) else ():
        start, reached = start + line.count(" ", reached, match.start()), match.start()
        name = (match[1] or match[2]).replace(" ", "")
        # &Eacute; is not &eacute;, but upstream also has &QUOT; and &Quot;.
        name = name if name in name2codepoint else name.lower()
        if start >= end and (match[1] or name.startswith("#") or name in name2codepoint):
            end = start + match[0].count(" ") + 1
            character = html.unescape(f"&{name};").strip()
            mended = " ".join(tokens[start:end]).replace(match[0], character).split()
            message = f"{quoted([match[0]])} is left over from the HTML entity &{name};"
            remedy = f", which stands for {character or 'a space'}"
            yield Fault("html-entity", start, end, message + remedy, tuple(mended))


class MixedSpelling:
    """ຳ, ໜ and ໝ have two spellings each. Either is right, but a corpus should keep to one."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        text = " ".join(map(" ".join, sentences))
        self._rarer: list[tuple[re.Pattern[str], str, str]] = []
        for pair, single in TWO_CHARACTER_SPELLINGS.items():
            in_two = _AM_IN_TWO if single == "ຳ" else re.compile(pair)
            ones, twos = text.count(single), len(in_two.findall(text))
            if ones and twos:
                rarer, commoner = ("two characters", "one") if twos <= ones else ("one character", "two")
                counts = f"{rarer} ({min(ones, twos):,} in the corpus), not {commoner} ({max(ones, twos):,})"
                pattern, usual = (in_two, single) if twos <= ones else (re.compile(single), pair)
                self._rarer.append((pattern, usual, f"{single} as {counts}"))

    def faults(self, tokens: Sequence[str]) -> Iterator[Fault]:
        line = " ".join(tokens)
        for pattern, usual, problem in self._rarer:
            for index, token in enumerate(tokens if pattern.search(line) else ()):
                if pattern.search(token):
                    tone_first = (
                        _AM_IN_TWO.sub(lambda m: m[0][1:-1] + "\u0ecdາ", token) if usual == "ຳ" else token
                    )
                    message = f"{quoted([token])} spells {problem}"
                    yield Fault(
                        "mixed-spelling", index, index + 1, message, (pattern.sub(usual, tone_first),)
                    )
