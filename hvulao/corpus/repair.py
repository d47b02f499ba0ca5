"""A split's files with every mechanical fault mended, and a record of each change."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from hvulao.corpus.aligned import AlignedSplit
from hvulao.corpus.alignment import Link
from hvulao.corpus.entries import Entry, Layer
from hvulao.corpus.layer_formats import tagged_json
from hvulao.corpus.loading import matching_raw, require_readable
from hvulao.corpus.refitting import Fitted, changes_of, refit
from hvulao.corpus.release import LayerName
from hvulao.corpus.spacing import lay_out
from hvulao.errors import DataError

_SAVING = ("encoding", "bom", "crlf", "json-lines")


class Change(NamedTuple):
    layer: LayerName
    line: int | None
    """In the input, as is `sentence`. None for what the input lacked."""
    sentence: int | None
    change: str
    original: str
    repaired: str


class _Mended(NamedTuple):
    """What one layer now says for one sentence."""

    text: str
    items: list[Any] | str
    reason: str = ""


def repair_split(
    split: AlignedSplit, *, raw_from_tokens: bool = False
) -> tuple[dict[LayerName, str], list[Change]]:
    """The content of each layer's file, and the changes made to get it."""
    require_readable(split)
    for layer in split.layers.values():
        if not layer.entries:
            flaw = layer.flaws[-1]
            raise DataError(
                f"{layer.source}:{flaw.line}: {flaw.message}; mend the file, or repair without it"
            )
    assert split.lead is not None
    sentences = refit(split)
    contents: dict[LayerName, str] = {}
    changes: list[Change] = []
    for name, layer in split.layers.items():
        mended = [_mend(s, layer, split.lead, raw_from_tokens) if s.entry.clean else None for s in sentences]
        kept = [sentence for sentence in mended if sentence is not None]
        if name == "tagged":
            contents[name] = "".join(tagged_json(sentence.items for sentence in kept))
        else:
            contents[name] = "\n".join(sentence.text for sentence in kept).rstrip("\n") + "\n"
        changes += _file_changes(layer)
        in_place = (Link(range(i, i + 1), range(i, i + 1)) for i in range(len(sentences)))
        for link in split.links.get(name, in_place):
            results = [sentence for sentence in mended[link.left.start : link.left.stop] if sentence]
            changes += _changes(layer, link, results)
    return contents, changes


def _mend(sentence: Fitted, layer: Layer, lead: Layer, raw_from_tokens: bool) -> _Mended:
    tokens = sentence.entry.tokens
    if layer.name != "tagged" and layer is lead:
        return _Mended(sentence.entry.clean, [])
    if layer.name == "raw":
        text = lay_out(tokens, matching_raw(sentence))[0] if raw_from_tokens else sentence.raw or ""
        return _Mended(text, [], "raw-from-tokens" * (text != (sentence.raw or "")))
    if sentence.as_it_stands:
        return _Mended("", sentence.as_it_stands)
    if not sentence.words:
        return _Mended(sentence.entry.clean, [(token, None) for token in tokens], "added-without-tags")
    words = tokens if sentence.tags_fit else sentence.words.split()
    items: list[Any] = list(zip(words, sentence.tags, strict=True))
    if sentence.items:
        items = [
            item | {"word": word} | ({} if tag is None else {"label": tag})
            for (word, tag), item in zip(items, sentence.items, strict=True)
        ]
    text = " ".join(words)
    return _Mended(text, items, "respelt" * (text != sentence.words))


def _file_changes(layer: Layer) -> Iterator[Change]:
    for flaw in layer.flaws:
        if flaw.rule in _SAVING or flaw.rule == "json-syntax":
            yield Change(layer.name, flaw.line, flaw.sentence, flaw.rule, flaw.message, "")


def _original(entry: Entry) -> str:
    if entry.tags is None:
        return entry.text
    return " ".join(entry.source.split("\n")) if entry.source else json.dumps(entry.value, ensure_ascii=False)


def _changes(layer: Layer, link: Link, results: list[_Mended]) -> Iterator[Change]:
    entries = layer.entries[link.right.start : link.right.stop]
    if not entries:
        for result in results:
            # No blank lines are written after the last line.
            if result.text or link.right.start < len(layer.entries):
                yield Change(layer.name, None, None, result.reason or "added-blank", "", result.text)
        return
    shared = list({result.reason: None for result in results if result.reason}) if results else ["removed"]
    if results and (link.moved or [result.text for result in results] != [entry.clean for entry in entries]):
        shared[:0] = changes_of(link)
    repaired = " ¶ ".join(result.text for result in results)
    for entry in entries:
        rewritten = results and not isinstance(results[0].items, str)
        if names := shared + (_mendings(entry) if rewritten else []):
            yield Change(layer.name, entry.line, entry.number, ",".join(names), _original(entry), repaired)
            # A long run of joined lines would otherwise repeat its result on every row.
            repaired = "(as above)" if results else ""


def _mendings(entry: Entry) -> list[str]:
    if entry.damaged or (entry.misshapen and None not in (entry.tags or ())):
        return ["rebuilt"]
    same_words = entry.text == entry.clean and len(entry.words) == len(entry.tokens)
    if same_words and entry.odd_tags is None:
        return []
    if rules := entry.broken_rules:
        return rules
    if same_words or entry.tags is None:
        return ["stray-space"]
    return ["empty-token" if len(entry.tokens) < len(entry.words) else "space-in-token"]
