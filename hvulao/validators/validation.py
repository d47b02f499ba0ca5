"""Validating a release as published."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from hvulao.corpus.aligned import align_split
from hvulao.corpus.locate import find_release
from hvulao.corpus.release import Release, SplitFiles
from hvulao.corpus.tagset import read_tagset
from hvulao.errors import InputError
from hvulao.files.collector import collector_paused
from hvulao.validators.findings import Finding, Report
from hvulao.validators.layer_checks import check_layer
from hvulao.validators.order_checks import check_order
from hvulao.validators.recording import Recorder
from hvulao.validators.rules import RULES
from hvulao.validators.selection import Selection
from hvulao.validators.text_checks import check_repeats, check_texts

PathLike = str | os.PathLike[str]


@collector_paused()
def validate(
    release: Release | PathLike | None = None,
    *,
    tagset: str | Path | Iterable[str] | None = None,
    schema: PathLike | None = None,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    baseline: PathLike | None = None,
) -> Report:
    """Find every fault in a release: a folder, a ZIP, or by default the corpus itself.

    The report's `findings` are in the order of the files, and `ok` says whether none of them is an error.
    """
    selection = Selection(RULES, select, ignore, None if baseline is None else Path(baseline))
    if not isinstance(release, Release):
        release = find_release(release)
    tags, own_schema = read_tagset(tagset), None
    if schema is not None:
        from hvulao.validators.schemas import OwnSchema

        own_schema = OwnSchema(Path(schema))
        if not any("tagged" in files.layers for files in release.splits.values()):
            raise InputError(f"{schema}: there is no tagged layer to check against it; give one")
    findings: list[Finding] = []
    for name, folder in release.absent.items():
        message = f"found no layers for the {name} split, expected its three files"
        findings.append(Finding("missing-layer", "error", name, release.label(folder), None, None, message))
    train = None
    for files in release.splits.values():
        split = align_split(files)
        recorder = Recorder(release, split)
        for layer in split.layers.values():
            check_layer(recorder, layer, tags)
            if own_schema and layer.name == "tagged":
                own_schema.check(recorder, layer)
        check_order(recorder)
        check_texts(recorder)
        check_repeats(recorder, train)
        findings += _missing_layers(release, files)
        findings += sorted(recorder.findings, key=lambda finding: (finding.file, finding.line))
        if files.name == "train":
            train = split
    return selection.narrow(Report(findings, RULES, release.root if isinstance(release.root, Path) else None))


def _missing_layers(release: Release, files: SplitFiles) -> Iterator[Finding]:
    for layer in files.missing:
        if files.folder is not None:
            file = release.label(files.folder / files.file_name(layer))
            message = f"found no {layer} layer for the {files.name} split, expected this file"
            yield Finding("missing-layer", "error", files.name, file, None, None, message, layer)
