"""Reading tagged JSON one entry at a time, so that a fault has a line and hides nothing after it."""

import json
import re
from functools import lru_cache
from itertools import accumulate
from operator import itemgetter
from typing import Any

from hvulao.corpus.entries import Entry, Flaw, Layer
from hvulao.files.reading import check_depth, too_deep

_decode = json.JSONDecoder().raw_decode
_WORD_OF, _LABEL_OF = itemgetter("word"), itemgetter("label")
_BLANK = re.compile(r"[ \t\n]*+")
_BRACKETS = re.compile(r"[\[ \t\n]*+")
# Valid JSON cannot have this inside a string, where the quote would be escaped or end the string.
_FIRST_KEY = re.compile(r'\{[ \t\n]*+"\w')
_BEFORE_ENTRY = re.compile(r'[ \t\n]*+,[ \t\n]*+(?=[\[{"\d-]|null|true|false)')
_BEFORE_LINE = re.compile(r"[ \t\n]*+(?=[\[{])")
_BEFORE_TOKEN = re.compile(r"[ \t\n]*+,[ \t\n]*+(?=\{)")
_END_OF_LIST = re.compile(r"[ \t\n]*+\][ \t\n]*+\Z")
_END_OF_LINES = re.compile(r"[ \t\n]*+\Z")
_ONE_ENTRY_A_LINE = re.compile(r"\s*+\[ *+\{[^\n]*\] *+\n\s*+\[")
_WORD = re.compile(r'"word"\s*+:\s*+"([^"\n]*+)"')
_SURROGATE = re.compile("[\ud800-\udfff]")
_TOKEN = '{"word": text, "label": text}'
# An entry's outline is its braces, colons and line ends.
_NOT_OUTLINE = bytes(set(range(128)) - set(b"{:\n"))


def read_json_layer(layer: Layer, content: str) -> None:
    """Fill `layer` from a list of sentences, or from JSON Lines."""
    reader = _Reader(layer, content)
    named_json = layer.source.name.lower().endswith(".json")
    if _ONE_ENTRY_A_LINE.match(content) or not (named_json or re.match(r"\s*+\[\s*+\[", content)):
        if named_json:
            layer.flaws.append(Flaw("json-lines", 1, None, "found JSON Lines, expected one list"))
        reader.read_entries(_skip_blank(content, 0), _BEFORE_LINE, _END_OF_LINES)
    else:
        reader.read_list()
    if len(layer.entries) == reader.wholly_misshapen > 0:
        # The file is in some other format, which is one fault.
        first = next(flaw for flaw in layer.flaws if flaw.rule == "json-shape")
        layer.flaws, layer.entries = [first._replace(sentence=None)], []


class _RepeatedKeys(list[tuple[str, object]]):
    """An object that names a key twice, so that nobody can say which value was meant."""


def _object(pairs: list[tuple[str, object]]) -> object:
    return merged if len(merged := dict(pairs)) == len(pairs) else _RepeatedKeys(pairs)


def _describe(value: object) -> str:
    if isinstance(value, _RepeatedKeys):
        return "an object with the same key twice"
    shown = json.dumps(value, ensure_ascii=False)
    return shown if len(shown) <= 60 else f"{shown[:60]}…"


def _string(item: object, key: str) -> str | None:
    value = item.get(key) if isinstance(item, dict) else None
    return value if isinstance(value, str) and not _SURROGATE.search(value) else None


def _is_token(item: Any) -> bool:
    # A null label is how `repair` writes an absent tag, and has a rule of its own.
    return _string(item, "word") is not None and (
        _string(item, "label") is not None or item.get("label", "") is None
    )


def _skip_blank(content: str, offset: int, blank: re.Pattern[str] = _BLANK) -> int:
    return blank.match(content, offset).end()  # type: ignore[union-attr]


def _lines_to_items(source: str, items: int) -> list[int]:
    """How far below its opening bracket each item of a JSON list starts."""
    lines, line, counted, end = [], 0, 0, 1
    for _ in range(items):
        start = _skip_blank(source, end)
        line += source.count("\n", counted, start)
        lines.append(line)
        counted, end = start, _skip_blank(source, _decode(source, start)[1]) + 1
    return lines


@lru_cache(maxsize=2**10)
def _lines_to_braces(outline: bytes) -> tuple[int, ...]:
    """The same for a list of flat objects. Entries of one length are laid out alike, and share the result."""
    return tuple(accumulate(map(len, outline.replace(b":", b"").split(b"{")[:-1])))


class _Reader:
    def __init__(self, layer: Layer, content: str) -> None:
        self.layer, self.content = layer, content
        self.counted, self.line = 0, 1
        self.window, self.window_start, self.window_end = "", 0, 0
        self.wholly_misshapen = 0

    def line_at(self, offset: int) -> int:
        if offset >= self.counted:
            self.line += self.content.count("\n", self.counted, offset)
        else:
            self.line -= self.content.count("\n", offset, self.counted)
        self.counted = offset
        return self.line

    def next_opening(self, offset: int) -> int:
        """Where the brackets that open the next list of tokens begin, unless it is some key's value."""
        content = self.content
        while (start := content.find("[", offset)) >= 0:
            offset = _skip_blank(self.content, start, _BRACKETS)
            if _FIRST_KEY.match(content, offset) and content[max(start - 40, 0) : start].rstrip()[-1:] != ":":
                return start
        return len(content)

    def next_entry(self, offset: int) -> int:
        """Where to read on after a syntax error."""
        if (start := self.next_opening(offset)) == len(self.content):
            return start
        return self.content.rindex("[", start, _skip_blank(self.content, start, _BRACKETS))

    def decode(self, offset: int) -> tuple[Any, int]:
        """Decode no further than the next entry.

        A lost bracket then swallows nothing, and an error is cheap, though json counts the lines before it.
        """
        if offset >= self.window_end:
            self.window_start, self.window_end = (
                offset,
                self.next_opening(_skip_blank(self.content, offset, _BRACKETS)),
            )
            self.window = self.content[offset : self.window_end]
        try:
            value, end = _decode(self.window, offset - self.window_start)
        except RecursionError:
            raise too_deep(f"{self.layer.source}:{self.line_at(offset)}") from None
        return value, self.window_start + end

    def read_list(self) -> None:
        start = _skip_blank(self.content, 0)
        if not self.content.startswith("[", start):
            self.read_other_value(start)
        elif not _END_OF_LIST.match(self.content, start + 1):
            self.read_entries(_skip_blank(self.content, start + 1), _BEFORE_ENTRY, _END_OF_LIST)

    def read_other_value(self, start: int) -> None:
        try:
            value = _decode(self.content, start)[0]
        except RecursionError:
            raise too_deep(self.layer.source) from None
        except ValueError:
            self.syntax_error(start, "expected a list of sentences", None)
            if (start := self.next_entry(start)) < len(self.content):
                self.read_entries(start, _BEFORE_ENTRY, _END_OF_LIST)
        else:
            check_depth(value, self.layer.source)
            message = f"found {_describe(value)}, expected a list of sentences"
            self.layer.flaws.append(Flaw("json-shape", self.line_at(start), None, message))

    def read_entries(self, offset: int, separator: re.Pattern[str], ending: re.Pattern[str]) -> None:
        content = self.content
        while True:
            try:
                end = self.read_entry(offset)
            except ValueError as error:
                offset = self.salvage_entry(offset, error)
            else:
                if between := separator.match(content, end):
                    offset = between.end()
                    continue
                if ending.match(content, end):
                    return
                expected = "expected another entry, or the end of the list and of the file"
                self.syntax_error(_skip_blank(self.content, end), expected, len(self.layer.entries))
                offset = self.next_entry(end)
            if offset == len(content):
                return

    def syntax_error(self, offset: int, expectation: str, sentence: int | None) -> None:
        seen = " ".join(self.content[offset : offset + 30].split())
        message = f"found `{seen}`: {expectation}"
        if _skip_blank(self.content, offset + self.content.startswith(",", offset)) == len(self.content):
            message, offset = "the file ends too early; it was cut short", len(self.content.rstrip())
            self.layer.cut_short = True
        self.layer.flaws.append(Flaw("json-syntax", self.line_at(offset), sentence, message, seen))

    def salvage_entry(self, start: int, error: ValueError) -> int:
        """Keep the words of an entry that does not parse, for alignment, and return where to read on."""
        number, line = len(self.layer.entries) + 1, self.line_at(start)
        cause = getattr(error, "msg", "a number too long to read").lower().removesuffix(" at")
        offset = self.window_start + getattr(error, "pos", start - self.window_start)
        # The text can also stop inside a string or an escape, whose start json then blames.
        if cause.startswith("unterminated") or ("escape" in cause and self.window_end - offset < 7):
            offset = self.window_end
        if offset == self.window_end:
            cause = "expected the entry before this one to be closed"
        self.syntax_error(offset, cause, number)
        words = _WORD.findall(self.content, start, self.window_end)
        if words and not self.layer.cut_short:
            entry = Entry.of_words(number, line, words, [None] * len(words))
            entry.source, entry.damaged = self.content[start : self.window_end].rstrip(" \t\n,"), True
            entry.odd_value, entry.parsed = [{"word": word, "label": None} for word in words], False
            self.layer.entries.append(entry)
        return self.next_entry(self.window_end)

    def read_entry(self, start: int) -> int:
        """Add the entry at `start`, and return where it ends."""
        number, line = len(self.layer.entries) + 1, self.line_at(start)
        value, end = self.decode(start)
        source = self.content[start:end]
        outline = source.encode("ascii", "ignore").translate(None, _NOT_OUTLINE)
        self.counted, self.line = end, line + outline.count(b"\n")
        try:
            words, tags = list(map(_WORD_OF, value)), tuple(map(_LABEL_OF, value))
            # This fails on a label that is not text, and the next line on such a word.
            labels = "".join(tags)
            entry = Entry.of_words(number, line, words, tags)
            strings = entry.text + labels
            if "\\" in source:
                # Encoding fails on half a surrogate pair, which a JSON escape can spell.
                strings.encode()
            # Any further colon belongs to a further key, or to one that is repeated.
            colons = outline.count(b":") - strings.count(":")
            plain = isinstance(value, list) and colons == 2 * len(value) == sum(map(len, value))
        except (KeyError, TypeError, UnicodeEncodeError):
            plain = False
        if plain:
            entry.lines_down = (
                _lines_to_items(source, len(value)) if "{" in strings else _lines_to_braces(outline)
            )
        else:
            loose = isinstance(value, dict) and "word" in value
            while loose and (between := _BEFORE_TOKEN.match(self.content, end)):
                end = self.decode(between.end())[1]
            entry = self.odd_entry(number, line, start, end, loose)
        self.layer.entries.append(entry)
        return end

    def odd_entry(self, number: int, line: int, start: int, end: int, loose: bool) -> Entry:
        """An entry that is more or less than a list of words and labels. `loose` tokens lack brackets."""
        source = f"[{self.content[start:end]}]" if loose else self.content[start:end]
        try:
            value = json.loads(source, object_pairs_hook=_object)
        except RecursionError:
            raise too_deep(f"{self.layer.source}:{line}") from None
        check_depth([value], f"{self.layer.source}:{line}")
        items = value if type(value) is list else []
        words = [_string(item, "word") for item in items]
        entry = Entry.of_words(number, line, [w or "" for w in words], [_string(i, "label") for i in items])
        entry.source, entry.odd_value, entry.lines_down = source, value, _lines_to_items(source, len(items))
        entry.damaged = None in words or items is not value
        faults = [(entry.line_of(n), item, _TOKEN) for n, item in enumerate(items) if not _is_token(item)]
        if len(faults) == len(items) and value != []:
            self.wholly_misshapen += 1
            faults = faults[:1] or [(line, value, "a list of tokens")]
        elif loose:
            faults.insert(0, (line, items[0], "[ and ] around the sentence's tokens"))
        entry.misshapen = bool(faults)
        for at, found, expected in faults:
            message = f"found {_describe(found)}, expected {expected}"
            self.layer.flaws.append(Flaw("json-shape", at, number, message, message))
        return entry
