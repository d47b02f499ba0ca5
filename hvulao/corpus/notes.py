"""What the user should know about the rows of a release: what was repaired, and what they lack."""

import logging
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from hvulao.corpus.aligned import AlignedSplit
from hvulao.corpus.layers import unreadable_part
from hvulao.corpus.models import Sentence
from hvulao.corpus.refitting import REPAIRS
from hvulao.corpus.release import Release


class Note(NamedTuple):
    level: int
    """As in `logging`."""
    line: str


def loading_notes(
    release: Release, aligned: list[AlignedSplit], splits: dict[str, list[Sentence]]
) -> Iterator[Note]:
    """The repairs first, in one line, if there were any."""
    if parts := [*_repaired(splits), *_left_out(aligned)]:
        yield Note(logging.INFO, "; ".join(parts))
    for split in aligned:
        for line in _absences(release, split, splits.get(split.files.name)):
            yield Note(logging.WARNING, line)
    for name in release.absent:
        yield Note(logging.WARNING, f"{name}: no rows, because the release has no files for it")


def _repaired(splits: dict[str, list[Sentence]]) -> Iterator[str]:
    if repaired := [s.repairs for sentences in splits.values() for s in sentences if s.repairs]:
        counts = Counter(name for repairs in repaired for name in repairs)
        details = ", ".join(f"{counts[name]:,} {name}" for name in REPAIRS if name in counts)
        yield f"repaired {len(repaired):,} of {sum(map(len, splits.values())):,} sentences ({details})"


def _left_out(aligned: list[AlignedSplit]) -> Iterator[str]:
    for name, one, many in (("raw", "line", "lines"), ("tagged", "entry", "entries")):
        unmatched = sum(
            bool(split.layers[layer].entries[index].clean)
            for split in aligned
            for layer, links in split.links.items()
            if layer == name
            for link in links
            if not link.left
            for index in link.right
        )
        if unmatched:
            yield f"left out {unmatched:,} {name} {many if unmatched > 1 else one} with no sentence"


def _absences(release: Release, split: AlignedSplit, sentences: list[Sentence] | None) -> Iterator[str]:
    name, segmented, tagged = split.files.name, split.layers.get("segmented"), split.layers.get("tagged")
    if sentences is None:
        yield f"{name}: no rows, because it has no segmented or tagged sentences"
        return
    if segmented and not segmented.entries:
        yield f"{name}: the rows are the tagged entries, because {release.label(segmented.source)} is empty"
    if tagged is None:
        if "tagged" in split.files.missing:
            yield f"{name}: pos_tags are null, because the release has no {split.files.file_name('tagged')}"
    elif flaw := unreadable_part(tagged):
        yield f"{release.label(tagged.source)}:{flaw.line}: {flaw.message}; mend it to get the absent tags"
    elif not tagged.entries:
        yield f"{name}: pos_tags are null, because {release.label(tagged.source)} is empty"
    elif all(sentence.pos_tags is None for sentence in sentences):
        yield f"{name}: pos_tags are null, because no entry has these words and known tags; see --tagset"
