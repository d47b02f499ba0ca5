"""A report as text, JSON, GitHub annotations or SARIF."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from hvulao.files.escaping import visible
from hvulao.validators.findings import Finding, Report
from hvulao.version import VERSION

EXAMPLES = 3


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def totals(report: Report) -> str:
    """`11 errors, 2 warnings`."""
    severities = Counter(finding.severity for finding in report.findings)
    known = f" ({report.baselined:,} more in the baseline)" if report.baselined else ""
    return f"{_counted(severities['error'], 'error')}, {_counted(severities['warning'], 'warning')}{known}"


def finding_line(finding: Finding) -> str:
    place = finding.file if finding.line is None else f"{finding.file}:{finding.line}"
    return visible(f"{place}: {finding.severity}[{finding.rule}] {_with_sentence(finding)}")


def _with_sentence(finding: Finding) -> str:
    """The message, with the sentence's number where the line does not give it."""
    if finding.sentence in (None, finding.line) or finding.message.startswith("entr"):
        return finding.message
    return f"entry {finding.sentence}: {finding.message}"


def as_text(report: Report, examples: int | None = EXAMPLES) -> str:
    """For each rule some `examples`, or all with None; then a count for each rule."""
    by_rule: dict[str, list[Finding]] = defaultdict(list)
    for finding in report.findings:
        by_rule[finding.rule].append(finding)
    lines: list[str] = []
    counts = report.counts
    for name, count in counts.items() if examples != 0 else ():
        lines += map(finding_line, by_rule[name][:examples])
        if examples is not None and count > examples:
            lines.append(f"  … and {count - examples:,} more")
        lines += [f"  help: {report.rules[name].help}", ""]
    width = max(map(len, counts), default=0)
    for name, count in counts.items():
        splits = Counter(finding.split for finding in by_rule[name])
        where = ", ".join(f"{visible(split)} {number:,}" for split, number in splits.items())
        lines.append(f"{count:>7,}  {report.rules[name].severity:<7}  {name:<{width}}  {where}")
    cut = examples and any(count > examples for count in counts.values())
    lines.append(totals(report) + ("; --all lists every one" if cut else ""))
    return "\n".join(lines) + "\n"


def as_json(report: Report) -> str:
    """One finding on each line."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    findings = ",\n".join(
        encode(
            {
                "rule": finding.rule,
                "severity": finding.severity,
                "split": finding.split,
                "file": finding.file,
                "line": finding.line,
                "sentence": finding.sentence,
                "sentence_id": finding.sentence_id,
                "message": visible(finding.message),
                **finding.extra(),
            }
        )
        for finding in report.findings
    )
    rest = encode({"counts": report.counts, "ok": report.ok, "baselined": report.baselined})
    return f'{{"findings": [\n{findings}\n], {rest[1:]}\n'


def _paths(report: Report) -> dict[str, Path]:
    """Each file's path from the working folder, which in CI is the repository's root."""
    paths = {file: (report.root or Path()) / file for file in {finding.file for finding in report.findings}}
    here = Path.cwd()
    return {
        file: path.relative_to(here) if path.is_relative_to(here) else path for file, path in paths.items()
    }


def _errors_first(report: Report) -> list[Finding]:
    # GitHub shows only the first few annotations of a step, and the first 5,000 results of a SARIF run.
    return sorted(report.findings, key=lambda finding: finding.severity != "error")


def as_github(report: Report) -> str:
    def data(text: str) -> str:
        # The runner also obeys its older `##[command]` form anywhere in a line.
        return visible(text).replace("%", "%25").replace("##[", "## [")

    def value(text: str) -> str:
        return data(text).replace(":", "%3A").replace(",", "%2C")

    paths = {file: value(path.as_posix()) for file, path in _paths(report).items()}
    lines = [
        f"::{finding.severity} file={paths[finding.file]},line={finding.line or 1},title={finding.rule}"
        f"::{data(_with_sentence(finding))}"
        for finding in _errors_first(report)
    ]
    return "\n".join([*lines, totals(report)]) + "\n"


def as_sarif(report: Report) -> str:
    def plain(text: str) -> dict[str, str]:
        # In a SARIF message, brackets can make a link and braces a placeholder.
        escaped = visible(text).replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
        return {"text": escaped.replace("{", "{{").replace("}", "}}")}

    uris = {
        file: path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
        for file, path in _paths(report).items()
    }
    rules = [
        {
            "id": rule.name,
            "shortDescription": plain(rule.summary),
            "help": plain(rule.help),
            "defaultConfiguration": {"level": rule.severity},
        }
        for rule in report.rules.values()
    ]
    results = [
        {
            "ruleId": finding.rule,
            "level": finding.severity,
            "message": plain(_with_sentence(finding)),
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": uris[finding.file]},
                        "region": {"startLine": finding.line or 1},
                    }
                }
            ],
            "partialFingerprints": {"hvulao/v1": finding.fingerprint},
        }
        for finding in _errors_first(report)
    ]
    run = {"tool": {"driver": {"name": "hvulao", "version": VERSION, "rules": rules}}, "results": results}
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, ensure_ascii=False) + "\n"


REPORTERS: dict[str, Callable[[Report], str]] = {
    "text": as_text,
    "json": as_json,
    "github": as_github,
    "sarif": as_sarif,
}
