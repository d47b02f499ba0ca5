"""Reading tagged files with one word on each line: CoNLL-U, or a word and its tag."""

import re
from collections.abc import Iterator
from itertools import groupby

from hvulao.corpus.entries import Entry, Flaw, Layer

_CONLLU_COLUMNS = 10
_TWO_COLUMNS = re.compile(r"[^\t]*+\t[^\t]++\t?|(?: *+\S++)? ++\S++ *+")
_WORD_AND_CAPITALS = re.compile(r"\S*+[ \t]++[A-Z][A-Z0-9_$+-]*+\s*+")


def _sample(content: str) -> list[str]:
    return [line for line in content[:20_000].split("\n")[:200] if line.strip()]


def is_conllu(content: str) -> bool:
    rows = [line for line in _sample(content) if not line.startswith("#")]
    return 2 * sum(line.count("\t") == _CONLLU_COLUMNS - 1 for line in rows) > len(rows)


def could_be_columns(content: str) -> bool:
    rows = _sample(content)
    return 2 * sum(bool(_TWO_COLUMNS.fullmatch(line)) for line in rows) > len(rows)


def must_be_columns(content: str) -> bool:
    """Stricter than `could_be_columns`, because a short sentence can have two words as well."""
    rows = _sample(content)
    return len(rows) > 1 and sum(bool(_WORD_AND_CAPITALS.fullmatch(row)) for row in rows) > 0.8 * len(rows)


def read_column_layer(layer: Layer, lines: list[str], *, conllu: bool) -> None:
    for blank, block in groupby(enumerate(lines, 1), key=lambda row: not row[1].strip()):
        if blank:
            continue
        number = len(layer.entries) + 1
        rows = list(_rows(layer, number, block, conllu))
        if rows:
            places, words, tags = map(list, zip(*rows, strict=True))
            entry = Entry.of_words(number, places[0], words, tags)
            entry.lines_down = [place - entry.line for place in places]
            entry.damaged = entry.misshapen = bool(layer.flaws) and layer.flaws[-1].sentence == number
            layer.entries.append(entry)


def _rows(
    layer: Layer, sentence: int, block: Iterator[tuple[int, str]], conllu: bool
) -> Iterator[tuple[int, str, str | None]]:
    for number, line in block:
        if conllu and line.startswith("#"):
            continue
        if conllu and len(cells := line.split("\t")) == _CONLLU_COLUMNS:
            # Ranges such as 1-2 and empty nodes such as 1.1 are not words.
            if cells[0].isdigit():
                yield number, cells[1], next((t for t in (cells[4], cells[3]) if t != "_"), None)
        elif not conllu and _TWO_COLUMNS.fullmatch(line):
            word, _, tag = line.rstrip().rpartition("\t" if "\t" in line else " ")
            yield number, word.strip(" "), None if tag == "_" else tag.strip()
        else:
            expected = "ten columns" if conllu else "a word and its tag"
            layer.flaws.append(
                Flaw("columns", number, sentence, f'found "{line[:60]}", expected {expected}', line)
            )
            yield number, "" if conllu else line.split()[0], None
