"""Checks that need only one layer: what its reader met, and the invariants on its text, words and tags."""

import re
from collections.abc import Iterator

from hvulao.corpus.entries import Entry, Layer
from hvulao.corpus.invariants import Breach, tag_breaches, text_breaches, word_breaches
from hvulao.corpus.tagset import Tagset
from hvulao.files.escaping import character_name
from hvulao.lao.normalisation import OTHER_SPACE, normalise
from hvulao.validators.excerpts import marked, shortened
from hvulao.validators.recording import Recorder

_OTHER_SPACE = re.compile(f"[{OTHER_SPACE}]")


def check_layer(recorder: Recorder, layer: Layer, tagset: Tagset) -> None:
    for flaw in layer.flaws:
        recorder.at(flaw.rule, layer, flaw.line, flaw.sentence, flaw.message, flaw.content)
    if layer.name == "tagged":
        return _check_tagged(recorder, layer, tagset)
    for entry in layer.entries:
        if not entry.clean:
            recorder.on("empty-sentence", layer, entry, "found a blank line, expected a sentence")
        elif entry.text != entry.clean:
            for breach in line_breaches(entry, layer):
                recorder.on(breach.rule, layer, entry, breach.message)
    return None


def line_breaches(entry: Entry, layer: Layer) -> Iterator[Breach]:
    text = entry.text
    if text.strip(" ") != entry.clean:
        for rule, message, offset in text_breaches(text):
            yield Breach(rule, f"{message}: {marked(text, offset, offset + 1)}")
    if text.endswith(" ") or text.startswith(" "):
        yield Breach(
            "stray-space", f"found a space at the {'start' if text[0] == ' ' else 'end'}, expected none"
        )
    elif space := _OTHER_SPACE.search(text):
        where = marked(text, *space.span())
        yield Breach("stray-space", f"found {character_name(space[0])}, expected a plain space: {where}")
    elif layer.name == "segmented" and (offset := text.find("  ")) >= 0:
        yield Breach("stray-space", f"found two spaces, expected one: {marked(text, offset, offset + 2)}")


def _check_tagged(recorder: Recorder, layer: Layer, tagset: Tagset) -> None:
    known = set(tagset)
    for entry in layer.entries:
        tags = entry.labels
        if not tags and not entry.damaged:
            recorder.on("empty-sentence", layer, entry, "found an empty entry, expected a sentence")
        elif entry.parsed and (entry.odd_words is not None or not known.issuperset(tags)):
            _check_words(recorder, layer, entry, known)


def _check_words(recorder: Recorder, layer: Layer, entry: Entry, known: set[str]) -> None:
    tags, misshapen = entry.labels, entry.misshapen
    untagged = not any(tag is not None for tag in tags)
    if untagged and not misshapen:
        recorder.on("unknown-tag", layer, entry, "found no tags, expected one for each word")
    context = str(len(entry.text)) + entry.text[:1000]
    for index, (word, tag) in enumerate(zip(entry.words, tags, strict=True)):
        breaches = list(word_breaches(word)) if word or not misshapen else []
        if tag is not None and tag not in known:
            breaches += _published_tag_breaches(tag, known)
        elif tag is None and not untagged and not misshapen:
            breaches.append(Breach("unknown-tag", "found no tag, expected one from the tagset"))
        for rule, message, _ in breaches:
            message = f'word {index + 1}, "{shortened(word)}": {message}'
            recorder.at(rule, layer, entry.line_of(index), entry.number, message, f"{context}\0{word}\0{tag}")


def _published_tag_breaches(tag: str, known: set[str]) -> Iterator[Breach]:
    """A known tag with an invisible character has that fault, which repair mends, and is not unknown."""
    if normalise(tag) in known:
        return (Breach(rule, f"in its tag, {message}") for rule, message, _ in text_breaches(tag))
    return tag_breaches(tag, known)
