"""The changes between two releases, as Markdown for release notes or as JSON."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from hvulao.audit.changes import KINDS, Change, Diff
from hvulao.files.escaping import markdown

_ALWAYS_SHOWN = ("added", "removed", "resegmented", "retagged")


def as_json(diff: Diff) -> str:
    result = {
        "splits": {name: sizes._asdict() for name, sizes in diff.splits.items()},
        "counts": dict.fromkeys(KINDS, 0) | Counter(change.kind for change in diff.changes),
        "changes": [change._asdict() for change in diff.changes],
    }
    return json.dumps(result, ensure_ascii=False, indent=1)


def as_markdown(diff: Diff, old_name: str, new_name: str, limit: int | None) -> str:
    """`limit` is how many entries each list may have."""
    lines = [f"## Changes from {markdown(old_name)} to {markdown(new_name)}", "", *_summary(diff)]
    for name, sizes in diff.splits.items():
        if sizes.raw_only:
            lines += [
                "",
                f"One release has only raw lines for {markdown(name)}, so only the text is compared.",
            ]
    if not diff.changes:
        lines += ["", "No sentence changed."]
    for kind, title in KINDS.items():
        if changes := [change for change in diff.changes if change.kind == kind]:
            lines += ["", f"### {title} ({len(changes):,})", "", *_section(changes, limit)]
    return "\n".join(lines)


def _summary(diff: Diff) -> Iterator[str]:
    counts = Counter((change.kind, change.split) for change in diff.changes)
    rows = {
        "Before": [sizes.old for sizes in diff.splits.values()],
        "After": [sizes.new for sizes in diff.splits.values()],
    }
    for kind, title in KINDS.items():
        if any(row := [counts[kind, split] for split in diff.splits]) or kind in _ALWAYS_SHOWN:
            rows[title] = row
    yield f"| Sentences | {' | '.join(map(markdown, diff.splits))} |"
    yield "|---|" + "---:|" * len(diff.splits)
    for title, row in rows.items():
        yield f"| {title} | {' | '.join(f'{count:,}' for count in row)} |"


def _section(changes: Sequence[Change], limit: int | None) -> Iterator[str]:
    edits = Counter(edit for change in changes if change.old_ids and change.new_ids for edit in change.edits)
    if repeated := [(edit, times) for edit, times in edits.most_common(limit) if times > 1]:
        yield from ("| Before | After | Times |", "|---|---|---:|")
        yield from (f"| {_words(old)} | {_words(new)} | {times:,} |" for (old, new), times in repeated)
        yield ""
    yield from map(_entry, changes[:limit])
    if limit is not None and len(changes) > limit:
        yield f"- and {len(changes) - limit:,} more"


def _words(text: str) -> str:
    return markdown(text) or "(nothing)"


def _entry(change: Change) -> str:
    old, new = (markdown(", ".join(ids)) for ids in (change.old_ids, change.new_ids))
    if not (old and new):
        return f"- {old or new}: {markdown(''.join(change.edits[0]))}"
    place = new if old == new else f"{new} (was {old})"
    edits = "; ".join(f"{_words(before)} → {_words(after)}" for before, after in change.edits)
    return f"- {place}: {edits}" if edits else f"- {place}"
