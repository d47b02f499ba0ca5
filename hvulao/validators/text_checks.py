"""Checks that aligned sentences say the same, and that none is said twice."""

from collections.abc import Iterator
from operator import attrgetter

from hvulao.corpus.aligned import AlignedSplit
from hvulao.corpus.entries import Entry
from hvulao.corpus.release import LayerName
from hvulao.lao.normalisation import content_key, letters_and_digits, normalise, unspaced
from hvulao.validators.excerpts import differences, shortened
from hvulao.validators.recording import Recorder


def _joined(entries: list[Entry]) -> str:
    return entries[0].clean if len(entries) == 1 else " ".join(entry.clean for entry in entries)


def _unequal(split: AlignedSplit, name: LayerName) -> Iterator[tuple[list[Entry], list[Entry]]]:
    """Linked entries of the lead and of `name` whose text differs, the spaces of raw lines aside."""
    if split.lead is None or name not in split.links:
        return
    leading, others = split.lead.entries, split.layers[name].entries
    same = attrgetter("spelling" if name == "raw" else "clean")
    for left, right, _ in split.links[name]:
        if len(left) == 1 == len(right) and same(leading[left.start]) == same(others[right.start]):
            continue
        ours, theirs = leading[left.start : left.stop], others[right.start : right.stop]
        a, b = ((" " * (name != "raw")).join(map(same, side)) for side in (ours, theirs))
        if a != b and a and b and not any(entry.damaged for entry in ours + theirs):
            yield ours, theirs


def check_texts(recorder: Recorder) -> None:
    split = recorder.split
    if (lead := split.lead) is None:
        return
    against_raw = {ours[0].number: (ours, theirs) for ours, theirs in _unequal(split, "raw")}
    for ours, theirs in _unequal(split, "tagged"):
        segmented, words = _joined(ours), _joined(theirs)
        if _explained(ours, theirs):
            continue
        sides = [(lead, ours[0], segmented), (split.layers["tagged"], theirs[0], words)]
        if raw := against_raw.get(ours[0].number):
            if content_key(_joined(raw[1])) == content_key(words):
                # The raw line sides with the tagged words, so the segmented line has one fault and not two.
                del against_raw[ours[0].number]
        elif "raw" in split.links and segmented.replace(" ", "") != words.replace(" ", ""):
            sides.reverse()
        (blamed, entry, found), (other, counterpart, expected) = sides
        where = f"{other.unit} {counterpart.number} of {other.source.name}"
        finding = recorder.on(
            "not-the-join", blamed, entry, f"{differences(found, expected)} as in {where}", expected
        )
        finding.found, finding.expected = found, expected
    for ours, theirs in against_raw.values():
        found, expected = (_joined(side).replace(" ", "") for side in (ours, theirs))
        where = f"line {theirs[0].number} of {split.layers['raw'].source.name}"
        message = f"{differences(found, expected)} as in {where}"
        finding = recorder.on(_kind_of_difference(found, expected), lead, ours[0], message, expected)
        finding.found, finding.expected = found, expected


def _explained(lines: list[Entry], tagged: list[Entry]) -> bool:
    """Whether all that differs has its own finding: an empty word, a space in one, a control character."""
    ours, theirs = (
        normalise(" ".join(w for e in side for w in e.text.split())).split() for side in (lines, tagged)
    )
    if ours == theirs:
        return True
    segmented = _joined(lines)
    empty = sum(len(entry.words) - len(entry.tokens) for entry in tagged)
    remaining = iter(segmented.split())
    tokens = _joined(tagged).split()
    return len(tokens) + empty == segmented.count(" ") + 1 and all(token in remaining for token in tokens)


def _kind_of_difference(tokens: str, raw: str) -> str:
    if unspaced(tokens) == unspaced(raw):
        return "underscore-differs"
    if content_key(tokens) == content_key(raw):
        return "spelling-differs"
    return (
        "punctuation-differs" if letters_and_digits(tokens) == letters_and_digits(raw) else "letters-differ"
    )


def check_repeats(recorder: Recorder, train: AlignedSplit | None) -> None:
    split = recorder.split
    if (lead := split.lead) is None:
        return
    trained = train.lead if train is not None and train is not split else None
    in_train = {entry.key: entry for entry in reversed(trained.entries)} if trained else {}
    first: dict[str, Entry] = {}
    for entry in lead.entries:
        if not entry.clean:
            continue
        if (earlier := first.setdefault(entry.spelling, entry)) is not entry:
            how = "" if earlier.clean == entry.clean else ", with other spaces"
            message = f'repeats {lead.unit} {earlier.number}{how}: "{shortened(entry.clean)}"'
            recorder.on("duplicate", lead, entry, message)
        if trained and (twin := in_train.get(entry.key)):
            message = (
                f'is also {trained.unit} {twin.number} of {trained.source.name}: "{shortened(entry.clean)}"'
            )
            recorder.on("in-both-splits", lead, entry, message)
