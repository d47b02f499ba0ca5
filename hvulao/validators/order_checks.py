"""Checks that the layers hold the same sentences in the same order. One cause gives one finding."""

from collections.abc import Iterator

from hvulao.corpus.alignment import Link
from hvulao.corpus.entries import Entry, Layer
from hvulao.validators.excerpts import shortened
from hvulao.validators.recording import Recorder


def check_order(recorder: Recorder) -> None:
    """Two layers outvote a third. Of only two, the one made from the other is at fault."""
    split = recorder.split
    if (lead := split.lead) is None:
        return
    faults = {name: list(_faults(links)) for name, links in split.links.items()}
    in_tagged, in_raw = ({_outline(link) for link in faults.get(name, ())} for name in ("tagged", "raw"))
    for name, links in faults.items():
        other = split.layers[name]
        for link in links:
            shared = _outline(link) in in_tagged and _outline(link) in in_raw
            if name == "raw" and (shared or "tagged" not in faults):
                _report(recorder, lead, link.left, other, link.right, link.moved)
            elif not shared:
                _report(recorder, other, link.right, lead, link.left, link.moved)


def _outline(link: Link) -> tuple[int, int, int, bool]:
    return link.left.start, link.left.stop, len(link.right), link.moved


def _faults(links: list[Link]) -> Iterator[Link]:
    """Links that are not one to one and in order, with sentences that moved together as one."""
    block: Link | None = None
    for link in links:
        if not link.moved:
            if not link.one_to_one:
                yield link
        elif block and (block.left.stop, block.right.stop) == (link.left.start, link.right.start):
            block = Link(
                range(block.left.start, link.left.stop), range(block.right.start, link.right.stop), True
            )
        else:
            if block:
                yield block
            block = link
    if block:
        yield block


def _named(layer: Layer, entries: list[Entry]) -> str:
    first, last = entries[0].number, entries[-1].number
    if len(entries) == 1:
        return f"{layer.unit} {first}"
    plural = "entries" if layer.unit == "entry" else "lines"
    return f"{plural} {first} and {last}" if last == first + 1 else f"{plural} {first} to {last}"


def _report(recorder: Recorder, layer: Layer, own: range, other: Layer, theirs: range, moved: bool) -> None:
    here, there = layer.entries[own.start : own.stop], other.entries[theirs.start : theirs.stop]
    # A blank has a finding of its own.
    here, there = ([entry for entry in side if entry.clean or entry.damaged] for side in (here, there))
    if not here and not there:
        return
    content = "\n".join(entry.clean for entry in here + there)
    elsewhere = there and f"{_named(other, there)} of {other.source.name}"
    quoted = f'"{shortened((here or there)[0].clean)}"'
    if not here:
        if own.start >= len(layer.entries) and layer.cut_short:
            return
        following = layer.entries[min(own.start, len(layer.entries) - 1)]
        where = "before this" if own.start < len(layer.entries) else "after this, the last"
        message = f"found no {layer.unit} for {elsewhere}, expected {quoted} {where} {layer.unit}"
        recorder.at("missing-sentence", layer, following.line, following.number, message, content)
        return
    subject, s = _named(layer, here), "s" * (len(here) == 1)
    if moved:
        rule, message = (
            "moved-sentence",
            f"{subject} hold{s} {elsewhere}, expected at the same place: {quoted}",
        )
    elif not there:
        rule, message = (
            "extra-sentence",
            f"{subject} match{s and 'es'} nothing in {other.source.name}: {quoted}",
        )
    elif len(here) == 1:
        rule, message = "merged-sentences", f"{subject} holds {elsewhere}, expected one sentence"
    elif len(there) == 1:
        rule, message = "split-sentence", f"{subject} hold {elsewhere} in pieces, expected one {layer.unit}"
    else:
        rule, message = "shifted-break", f"{subject} hold {elsewhere}, but break at another place"
    recorder.at(rule, layer, here[0].line, here[0].number, message, content)
