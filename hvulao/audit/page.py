"""The audit as one HTML file that needs nothing else: no Python, no server and no network."""

import base64
import hashlib
import json
from collections import Counter, defaultdict
from importlib.resources import files
from typing import Any

import jinja2

from hvulao.audit.auditing import AuditFinding, AuditReport
from hvulao.audit.faults import Variation
from hvulao.corpus.edits import blocks
from hvulao.validators.findings import Finding, Report
from hvulao.version import VERSION

USUAL_EXAMPLES = 10
"""How many sentences are shown for a string's commonest analysis. The other analyses show all of theirs."""

# Faults that a font hides, so that the page spells the word out letter by letter.
_SPELT_OUT = {
    "doubled-mark",
    "misordered-marks",
    "double-e",
    "thai-letter",
    "mixed-spelling",
    "starts-with-mark",
}


def page(title: str, audit: AuditReport, validation: Report) -> str:
    findings = [finding for finding in audit.findings if isinstance(finding, AuditFinding)]
    groups = _groups(findings)
    used = {finding.suspect.sentence for finding in findings}
    used.update(place[0] for group in groups for way in group["analyses"] for place in way["places"])
    data = {
        "help": {name: rule.help for report in (audit, validation) for name, rule in report.rules.items()},
        "sentences": {n: [(s := audit.sentences[n]).id, s.segmented] for n in sorted(used)},
        "findings": list(map(_suspect, findings)),
        "groups": groups,
        "validation": list(map(_breach, sorted(validation.findings, key=lambda f: f.severity != "error"))),
    }
    folder = files("hvulao.audit")
    source, style, script = (
        (folder / f"page.{end}").read_text("utf-8") for end in ("html.jinja", "css", "js")
    )
    html: str = jinja2.Template(source, autoescape=True).render(
        title=title,
        version=VERSION,
        audit=audit,
        validation=validation,
        sizes={"sentences": len(audit.sentences), "strings": len(groups)},
        near_certain=sum(finding.score > 0.5 for finding in findings),
        splits=list(dict.fromkeys(f.split for report in (audit, validation) for f in report.findings)),
        per_split=Counter((f.rule, f.split) for report in (audit, validation) for f in report.findings),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With no `<` left in it, nothing in the corpus can end the element that holds it.
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )
    # A lone surrogate from a JSON layer or a file's name has no UTF-8, but its escape is valid JSON.
    return html.encode(errors="backslashreplace").decode()


def _entry(finding: Finding) -> dict[str, Any]:
    place = finding.file if finding.line is None else f"{finding.file}:{finding.line}"
    return {"rule": finding.rule, "split": finding.split, "place": place, "message": finding.message}


def _suspect(finding: AuditFinding) -> dict[str, Any]:
    fault = finding.suspect.fault
    entry = _entry(finding) | {"at": (finding.suspect.sentence, fault.start, fault.end)}
    if finding.rule in _SPELT_OUT:
        entry["letters"] = _difference(finding.found or "", finding.expected or finding.found or "")
    return entry


def _breach(finding: Finding) -> dict[str, Any]:
    entry = _entry(finding) | {"severity": finding.severity, "id": finding.sentence_id}
    if finding.found is not None and finding.expected is not None:
        entry["difference"] = _difference(finding.found, finding.expected)
    return entry


def _difference(found: str, expected: str) -> list[tuple[str, str]]:
    """Both texts in pieces, each piece either equal in the two or not."""
    return [
        (found[b.start : b.end], expected[b.target_start : b.target_end]) for b in blocks(found, expected)
    ]


def _groups(findings: list[AuditFinding]) -> list[dict[str, Any]]:
    """One for each inconsistent string, with the most findings first: one decision there mends the most."""
    variations: dict[tuple[str, str], Variation] = {}
    members = defaultdict(list)
    for finding in findings:
        if variation := finding.suspect.variation:
            variations[key := (variation.kind, variation.string)] = variation
            members[key].append(finding)
    return [
        {
            "kind": key[0],
            "string": key[1],
            "rules": sorted({finding.rule for finding in found}),
            "splits": sorted({finding.split for finding in found}),
            "analyses": [
                {
                    "name": " ".join(way),
                    "count": len(places),
                    "places": places[: None if rank else USUAL_EXAMPLES],
                }
                for rank, (way, places) in enumerate(variations[key].analyses.items())
            ],
        }
        for key, found in sorted(members.items(), key=lambda item: -len(item[1]))
    ]
