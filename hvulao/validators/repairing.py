"""Writing a repaired release, with the table of its changes and that of the errors which remain."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path, PurePath
from typing import NamedTuple

from hvulao.corpus.aligned import align_split
from hvulao.corpus.release import DESCRIPTION, PLAIN_NAMES, LayerName, Release, SplitFiles
from hvulao.corpus.repair import repair_split
from hvulao.corpus.tagset import TAGS, Tagset
from hvulao.errors import InputError
from hvulao.files.collector import collector_paused
from hvulao.files.escaping import delimited
from hvulao.files.reading import Source
from hvulao.files.records import recorded_folder
from hvulao.validators.findings import Report
from hvulao.validators.rules import RULES
from hvulao.validators.validation import validate

CHANGES, UNRESOLVED = "changes.tsv", "unresolved.tsv"


class Outcome(NamedTuple):
    changes: Counter[str]
    unresolved: Report
    """The errors in the repaired release."""


@collector_paused()
def repair(
    release: Release, target: Path, *, tagset: Tagset = TAGS, raw_from_tokens: bool = False
) -> Outcome:
    """Write the repaired release to `target`: a new folder, or an earlier repair that nobody has edited."""
    if target.resolve().name == "hvulao":
        raise InputError(
            f'{target}: datasets.load_dataset("hvulao") would load a release of that name as mixed lines; '
            "choose another name"
        )
    rows: list[tuple[object, ...]] = [("split", "file", "line", "sentence", "change", "original", "repaired")]
    counts: Counter[str] = Counter()
    with recorded_folder(target, "repair", release.sources) as folder:
        written = {}
        for files in release.splits.values():
            contents, changes = repair_split(align_split(files), raw_from_tokens=raw_from_tokens)
            paths = {layer: folder / _relative_path(release, files, layer) for layer in contents}
            for layer, path in paths.items():
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(contents[layer].encode(errors="backslashreplace"))
            written[files.name] = SplitFiles(files.name, dict(paths), path.parent, files.missing)
            labels = {layer: release.label(source) for layer, source in files.layers.items()}
            rows += [(files.name, labels[change.layer], *change[1:]) for change in changes]
            counts.update(name for change in changes for name in change.change.split(","))
        if description := _description(release):
            (folder / DESCRIPTION).write_bytes(description)
        absent: dict[str, Source] = {name: folder / name for name in release.absent}
        errors = [name for name, rule in RULES.items() if rule.severity == "error"]
        report = validate(Release(written, folder, absent), tagset=tagset, select=errors)
        left = [(f.split, f.file, f.line, f.sentence, f.rule, f.message) for f in report.findings]
        header = ("split", "file", "line", "sentence", "rule", "message")
        (folder / CHANGES).write_bytes(delimited(rows).encode())
        (folder / UNRESOLVED).write_bytes(delimited([header, *left]).encode())
    return Outcome(counts, replace(report, root=target))


def _relative_path(release: Release, files: SplitFiles, layer: LayerName) -> PurePath:
    if release.root is None:
        return PurePath(files.name, PLAIN_NAMES[layer])
    path = PurePath(release.label(files.layers[layer]))
    if path.stem.lower() != layer:
        return path
    # In the plain layout the folder's name is the split's, and tags are always written as JSON.
    return PurePath(path.parent.name or files.name, path.stem + PurePath(PLAIN_NAMES[layer]).suffix)


def _description(release: Release) -> bytes | None:
    """The release's own, or for layers named one by one, one that says that no others are missing."""
    if release.root is not None:
        own = release.root / DESCRIPTION
        return own.read_bytes() if own.is_file() else None
    splits = {name: {"layers": list(files.layers)} for name, files in release.splits.items()}
    return json.dumps({"splits": splits}).encode() + b"\n"
