"""A release as repaired sentences: what every command but `validate` works on."""

import hashlib
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hvulao.corpus.aligned import AlignedSplit, align_split
from hvulao.corpus.edits import RELATED, similarity
from hvulao.corpus.invariants import unusable_tags
from hvulao.corpus.layers import require_decoded, unreadable_part
from hvulao.corpus.models import Sentence
from hvulao.corpus.notes import Note, loading_notes
from hvulao.corpus.refitting import REPAIRS, Fitted, refit
from hvulao.corpus.release import Release
from hvulao.corpus.spacing import lay_out
from hvulao.corpus.tagset import TAGS, Tagset
from hvulao.errors import DataError, InputError
from hvulao.files.collector import collector_paused
from hvulao.files.reading import sha256
from hvulao.lao.normalisation import content_key

log = logging.getLogger(__name__)


class Place(NamedTuple):
    """Where a sentence stands in the layer that set it."""

    file: str
    line: int
    sentence: int


@dataclass(frozen=True)
class Corpus:
    splits: dict[str, list[Sentence]]
    places: dict[str, Place]
    tagset: Tagset | None
    notes: tuple[Note, ...] = ()

    def split(self, name: str) -> list[Sentence]:
        if name not in self.splits:
            raise InputError(
                f"the release has no {name} split, only {', '.join(self.splits)}; give a release that has one"
            )
        return self.splits[name]


def checksum(release: Release) -> str:
    """SHA-256 over each file's split, layer and bytes."""
    digest = hashlib.sha256()
    for split in release.splits.values():
        for layer, source in sorted(split.layers.items()):
            digest.update(f"{split.name}/{layer} {sha256(source)}\n".encode(errors="backslashreplace"))
    return digest.hexdigest()


def build_sentence(
    id: str,
    words: Sequence[str],
    raw: str | None = None,
    tags: Sequence[str | None] | None = None,
    tagset: Tagset | None = TAGS,
    repairs: Sequence[str] = (),
    flags: Sequence[str] = (),
) -> Sentence:
    """A sentence from normalised words, with `text` and `spans` worked out."""
    text, spans = lay_out(words, raw)
    row = {"id": id, "raw": raw, "tokens": words, "text": text, "spans": spans, "pos_tags": tags}
    return Sentence.model_validate(row | {"repairs": repairs, "flags": flags}, context={"tagset": tagset})


def matching_raw(sentence: Fitted) -> str | None:
    """The sentence's raw text, unless it only stands in the sentence's place and says something else."""
    raw, entry = sentence.raw, sentence.entry
    if raw is None or raw.replace(" ", "") == entry.spelling:
        return raw
    return raw if similarity(content_key(raw), entry.key) >= RELATED else None


def require_readable(split: AlignedSplit) -> None:
    """Refuse a split whose sentences cannot all be known. Damage to their tags costs only the tags."""
    segmented = split.lead is not None and split.lead.name == "segmented"
    for layer in split.layers.values():
        if not (layer.name == "tagged" and segmented and layer.entries):
            require_decoded(layer)
        if not segmented and (flaw := unreadable_part(layer)):
            raise DataError(
                f"{layer.source}:{flaw.line}: {flaw.message}; mend the file, or add the segmented layer"
            )


@collector_paused()
def load_corpus(release: Release, tagset: Tagset | None = TAGS, *, named: bool = False) -> Corpus:
    """Repair `release` in memory, and log what that took. With `tagset=None` any tag is usable.

    With `named`, each line of the log names the release, for a job that loads several.
    """
    return corpus_of(release, list(map(align_split, release.splits.values())), tagset, named=named)


def corpus_of(
    release: Release, aligned: list[AlignedSplit], tagset: Tagset | None, *, named: bool = False
) -> Corpus:
    """`load_corpus` for a job that has read the splits already."""
    for split in aligned:
        require_readable(split)
    usable = [
        (s, s.lead)
        for s in aligned
        if s.lead and s.lead.name != "raw" and any(e.clean for e in s.lead.entries)
    ]
    if not usable and not any(split.lead for split in aligned):
        raise DataError(f"{release.location}: holds no sentences; check that it was saved or copied whole")
    if not usable:
        raise DataError(
            f"{release.location}: no segmented or tagged sentences, "
            "and raw lines give no rows; add one of those layers"
        )
    splits_with = Counter(key for _, lead in usable for key in {entry.key for entry in lead.entries})
    splits = {s.files.name: _sentences(s, tagset, splits_with) for s, _ in usable}
    places: dict[str, Place] = {}
    for split, lead in usable:
        file = release.label(lead.source)
        places |= {split.sentence_id(entry): Place(file, entry.line, entry.number) for entry in lead.entries}
    notes = tuple(loading_notes(release, aligned, splits))
    for level, note in notes:
        log.log(level, f"{release.location}: {note}" if named else note)
    return Corpus(splits, places, tagset, notes)


def _sentences(split: AlignedSplit, tagset: Tagset | None, splits_with: Counter[str]) -> list[Sentence]:
    sentences, seen = [], set()
    for fitted in refit(split):
        entry = fitted.entry
        if not (tokens := entry.tokens):
            continue
        raw = matching_raw(fitted)
        tags = fitted.tags if fitted.tags_fit and not unusable_tags(fitted.tags, tagset) else None
        if raw is None and "raw" in split.layers:
            fitted.repairs.append("raw-absent")
        if tags is None and "tagged" in split.layers:
            fitted.repairs.append("tags-absent")
        repairs = [name for name in REPAIRS if name in fitted.repairs] if fitted.repairs else ()
        flags = ["duplicate"] * (entry.spelling in seen) + ["in-both-splits"] * (splits_with[entry.key] > 1)
        seen.add(entry.spelling)
        sentences.append(build_sentence(split.sentence_id(entry), tokens, raw, tags, tagset, repairs, flags))
    return sentences
