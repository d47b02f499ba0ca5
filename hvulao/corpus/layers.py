"""Reading a layer leniently, whatever its format."""

import re
from bisect import bisect_right
from pathlib import Path

from hvulao.corpus import column_reader
from hvulao.corpus.entries import Entry, Flaw, Layer
from hvulao.corpus.json_reader import read_json_layer
from hvulao.corpus.release import LayerName
from hvulao.errors import DataError, InputError
from hvulao.files.reading import (
    BAD_ENCODING,
    SAVE_AS_UTF8,
    UNDECODABLE,
    Source,
    Text,
    read_leniently,
    split_lines,
)

_JSON = re.compile(r'\s*+\[\s*+(?:\[\s*+)?(?:\{\s*+"|\]\s*+[,\]])')


def holds_tags(content: str) -> bool:
    return (
        bool(_JSON.match(content))
        or column_reader.is_conllu(content)
        or column_reader.must_be_columns(content)
    )


def _layer_shown(source: Source, content: str) -> LayerName:
    named_so = source.name.lower().endswith((".json", ".jsonl", ".conllu"))
    return "tagged" if named_so or holds_tags(content) else "segmented"


def layer_of(path: Path) -> LayerName:
    """Whether a file of annotated sentences is `tagged` or `segmented`. A pipe is left unread."""
    return _layer_shown(path, read_leniently(path).content if path.is_file() else "")


def read_layer(source: Source, name: LayerName | None) -> Layer:
    """Read a layer for a job that needs all of it: a part that cannot be read is an error."""
    layer = read_layer_leniently(source, name)
    require_decoded(layer)
    if flaw := unreadable_part(layer):
        raise DataError(f"{source}:{flaw.line}: {flaw.message}; mend the file, or get a whole copy")
    return layer


def require_decoded(layer: Layer) -> None:
    if flaw := layer.undecoded:
        raise InputError(f"{layer.source}:{flaw.line}: {flaw.message}; {SAVE_AS_UTF8}")


def unreadable_part(layer: Layer) -> Flaw | None:
    """The first flaw that may have cost the layer some of its words."""
    for flaw in layer.flaws:
        if flaw.rule == "json-syntax" or flaw is layer.undecoded:
            return flaw
        if flaw.rule in ("json-shape", "columns") and (
            flaw.sentence is None or layer.entries[flaw.sentence - 1].damaged
        ):
            return flaw
    return None


def read_layer_leniently(source: Source, name: LayerName | None) -> Layer:
    """Read all that can be read, and keep the rest as `flaws`.

    Without a `name`, the file shows whether it is segmented or tagged.
    """
    text = read_leniently(source)
    name = name or _layer_shown(source, text.content)
    layer = Layer(name, source)
    content, undecoded = text.content, _undecoded_lines(text)
    if undecoded and content.count(UNDECODABLE) > 10 + len(content) // 100:
        layer.undecoded = Flaw("encoding", undecoded[0], None, f"found {BAD_ENCODING} throughout")
        layer.flaws.append(layer.undecoded)
        return layer
    if undecoded:
        content = content.replace(UNDECODABLE, "\ufffd")
    if name == "tagged":
        _read_tagged(layer, content)
    elif holds_tags(content):
        raise InputError(f"{source}:1: found tagged words, expected {name} lines; give this file as --tagged")
    else:
        lines = split_lines(content, source)
        layer.entries = [Entry.of_line(number, line, name) for number, line in enumerate(lines, 1)]
    if layer.cut_short and text.content.endswith(UNDECODABLE):
        undecoded.pop()
    if undecoded:
        _mark_undecoded(layer, undecoded)
    if not layer.entries and not layer.flaws:
        layer.flaws.append(Flaw("empty-sentence", 1, None, "found an empty file, expected sentences"))
    layer.flaws[:0] = _saving_flaws(text)
    return layer


def _read_tagged(layer: Layer, content: str) -> None:
    if not content or content.isspace():
        return None
    if layer.source.name.lower().endswith((".json", ".jsonl")) or _JSON.match(content):
        return read_json_layer(layer, content)
    conllu = column_reader.is_conllu(content)
    if not conllu and not column_reader.could_be_columns(content):
        raise InputError(
            f"{layer.source}:1: found plain lines, expected JSON, CoNLL-U or two columns; "
            "give this file as --segmented or --raw"
        )
    return column_reader.read_column_layer(layer, split_lines(content, layer.source), conllu=conllu)


def _undecoded_lines(text: Text) -> list[int]:
    if UNDECODABLE not in text.content:
        return []
    return [number for number, line in enumerate(text.content.split("\n"), 1) if UNDECODABLE in line]


def _mark_undecoded(layer: Layer, lines: list[int]) -> None:
    starts = [entry.line for entry in layer.entries]
    for line in lines:
        number = bisect_right(starts, line)
        content = ""
        if number:
            entry = layer.entries[number - 1]
            entry.damaged, content = True, entry.text[:1000]
        layer.flaws.append(Flaw("encoding", line, number or None, f"found {BAD_ENCODING}", content))
    layer.undecoded = layer.flaws[-len(lines)]


def _saving_flaws(text: Text) -> list[Flaw]:
    flaws = []
    if text.encoding != "utf-8":
        flaws.append(Flaw("encoding", 1, None, f"found {text.encoding.upper()}, expected UTF-8"))
    elif text.has_bom:
        flaws.append(Flaw("bom", 1, None, "found a byte order mark, expected none"))
    if ends := [name for end, name in (("\r\n", "CRLF"), ("\r", "CR")) if end in text.line_ends]:
        flaws.append(Flaw("crlf", 1, None, f"found {' and '.join(ends)} line ends, expected LF"))
    return flaws
