"""Baselines: the findings already known, as fingerprints that hold no text and no positions."""

import json
from collections import Counter
from pathlib import Path

from hvulao.errors import InputError
from hvulao.files.reading import read_json
from hvulao.validators.findings import Report

FORMAT_VERSION = 1
_KIND = "hvulao-baseline"
_REMEDY = "write one with --write-baseline"


def baseline_json(report: Report) -> str:
    """A fingerprint stands once for each time that it was found, so one more of the same is new."""
    known: dict[str, list[str]] = {rule: [] for rule in report.counts}
    for finding in report.findings:
        known[finding.rule].append(finding.fingerprint)
    findings = {rule: sorted(fingerprints) for rule, fingerprints in sorted(known.items())}
    return (
        json.dumps({"kind": _KIND, "format_version": FORMAT_VERSION, "findings": findings}, indent=1) + "\n"
    )


def read_baseline(path: Path) -> Counter[str]:
    baseline = read_json(path)
    if not isinstance(baseline, dict) or baseline.get("kind") != _KIND:
        raise InputError(f"{path}: not a baseline; {_REMEDY}")
    if (version := baseline.get("format_version")) != FORMAT_VERSION:
        raise InputError(
            f"{path}: found baseline format {version}, expected {FORMAT_VERSION}; upgrade hvulao"
        )
    try:
        return Counter(known for fingerprints in baseline["findings"].values() for known in fingerprints)
    except (AttributeError, KeyError, TypeError):
        raise InputError(f"{path}: its findings are not lists of fingerprints; {_REMEDY}") from None
