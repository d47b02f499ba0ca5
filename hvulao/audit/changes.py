"""What changed between two releases. Sentences are matched by content, so renumbering is no change."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hvulao.audit.stretches import differences, spelling
from hvulao.corpus.alignment import align
from hvulao.corpus.edits import RELATED, blocks, similarity
from hvulao.corpus.layers import read_layer
from hvulao.corpus.loading import load_corpus
from hvulao.corpus.release import Release
from hvulao.lao.normalisation import unspaced

KINDS = {
    "added": "Added",
    "removed": "Removed",
    "resegmented": "Resegmented",
    "retagged": "Retagged",
    "edited": "Text edited",
    "regrouped": "Merged or split",
    "moved": "Moved",
    "tagged": "Newly tagged",
    "untagged": "No longer tagged",
    "raw-edited": "Raw line edited",
}


class Change(NamedTuple):
    """A sentence has one of these for each kind of change that it underwent."""

    kind: str
    split: str
    old_ids: tuple[str, ...]
    new_ids: tuple[str, ...]
    edits: tuple[tuple[str, str], ...] = ()
    """Each changed stretch before and after. For an added or removed sentence, the whole of it."""


class SplitSizes(NamedTuple):
    old: int
    new: int
    raw_only: bool
    """One release has nothing but raw lines here, so raw lines are what was compared."""


class Diff(NamedTuple):
    splits: dict[str, SplitSizes]
    changes: list[Change]


class _Row(NamedTuple):
    id: str
    tokens: tuple[str, ...]
    pos_tags: tuple[str, ...] | None = None
    raw: str | None = None


def diff(old: Release, new: Release) -> Diff:
    """Compare the repaired sentences, so that a change of encoding or line ends is no change either."""
    sides = [(release, _annotated(release)) for release in (old, new)]
    pairs = [(name, name) for name in old.splits | new.splits]
    if len(old.splits) == len(new.splits) == 1:
        # A folder of one split gives it the folder's name, such as `v1` or `v2`.
        pairs = [(*old.splits, *new.splits)]  # type: ignore[list-item]
    result = Diff({}, [])
    for names in pairs:
        both = [(release, rows, name) for (release, rows), name in zip(sides, names, strict=True)]
        raw_only = any(name in release.splits and name not in rows for release, rows, name in both)
        before, after = (rows.get(name, []) for _, rows, name in both)
        if raw_only:
            raw_before, raw_after = (_raw_lines(release, name) for release, _, name in both)
            has_no_raw = (before and not raw_before) or (after and not raw_after)
            before, after = raw_before or before, raw_after or after
            if has_no_raw:
                # The spaces of a raw line and the boundaries of a segmented one are not the same thing.
                before, after = ([_Row(row.id, (spelling(row),)) for row in side] for side in (before, after))
        result.splits[names[1]] = SplitSizes(len(before), len(after), raw_only)
        result.changes.extend(_changes(names[1], before, after, raw_only))
    return result


def _annotated(release: Release) -> dict[str, list[_Row]]:
    if all(split.layers.keys() == {"raw"} for split in release.splits.values()):
        return {}
    splits = load_corpus(release, tagset=None, named=True).splits
    return {name: [_Row(s.id, s.tokens, s.pos_tags, s.raw) for s in rows] for name, rows in splits.items()}


def _raw_lines(release: Release, split: str) -> list[_Row]:
    source = release.splits[split].layers.get("raw") if split in release.splits else None
    entries = read_layer(source, "raw").entries if source else []
    return [_Row(f"{split}-{entry.number:04}", tuple(entry.tokens)) for entry in entries if entry.clean]


def _changes(split: str, old: Sequence[_Row], new: Sequence[_Row], raw_only: bool) -> Iterator[Change]:
    for link in align(list(map(spelling, old)), list(map(spelling, new))):
        before, after = [old[i] for i in link.left], [new[j] for j in link.right]
        was, now = _joined(before), _joined(after)
        if not (before and after) or similarity(spelling(was), spelling(now)) < RELATED:
            yield from (Change("removed", split, (r.id,), (), ((" ".join(r.tokens), ""),)) for r in before)
            yield from (Change("added", split, (), (r.id,), (("", " ".join(r.tokens)),)) for r in after)
            continue
        ids = tuple(row.id for row in before), tuple(row.id for row in after)
        if link.moved:
            yield Change("moved", split, *ids)
        if not link.one_to_one:
            yield Change("regrouped", split, *ids)
        if was != now:
            found = _edits(was, now, raw_only)
            if link.one_to_one and was.raw and now.raw:
                found["raw-edited"] = _rewritten(was.raw.split(" "), now.raw.split(" "))
            yield from (Change(kind, split, *ids, tuple(edits)) for kind, edits in found.items() if edits)
        if (was.pos_tags is None) != (now.pos_tags is None):
            yield Change("tagged" if now.pos_tags else "untagged", split, *ids)


def _joined(rows: Sequence[_Row]) -> _Row:
    tokens = tuple(token for row in rows for token in row.tokens)
    tags = tuple(tag for row in rows for tag in row.pos_tags or ())
    return _Row("", tokens, tags if len(tags) == len(tokens) else None, rows[0].raw if rows else None)


def _rewritten(old: Sequence[str], new: Sequence[str]) -> list[tuple[str, str]]:
    changed = (block for block in blocks(old, new) if not block.equal)
    return [(" ".join(old[b.start : b.end]), " ".join(new[b.target_start : b.target_end])) for b in changed]


def _edits(was: _Row, now: _Row, raw_only: bool) -> dict[str, list[tuple[str, str]]]:
    if raw_only:
        return {"raw-edited": _rewritten(was.tokens, now.tokens)}
    found: dict[str, list[tuple[str, str]]] = {"resegmented": [], "retagged": [], "edited": []}
    # Where the text was edited in one place, the rest of the sentence is still compared.
    parts = [(was, now)]
    if "".join(was.tokens) != "".join(now.tokens) or spelling(was) != spelling(now):
        parts = [
            (_part(was, block.start, block.end), _part(now, block.target_start, block.target_end))
            for block in blocks(was.tokens, now.tokens)
        ]
    for old, new in parts:
        comparable = spelling(old) == spelling(new)
        changed = list(differences([old, new])) if comparable else []
        for kind, _, (before, after) in changed:
            found["retagged" if kind == "tag" else "resegmented"].append((before, after))
        before, after = " ".join(old.tokens), " ".join(new.tokens)
        recut = any(kind == "segmentation" for kind, _, _ in changed)
        if unspaced(before) != unspaced(after) or (comparable and not recut and before != after):
            found["edited"].append((before, after))
        elif not comparable:
            # A cut inside a two-character spelling, as in ຫ ມາ, hides that the letters are the same.
            found["resegmented"].append((before, after))
    return found


def _part(row: _Row, start: int, end: int) -> _Row:
    return _Row("", row.tokens[start:end], row.pos_tags and row.pos_tags[start:end])
