"""The audit as text: what to fix first, then a count for each rule."""

from collections import defaultdict

from hvulao.validators.findings import Finding, Report
from hvulao.validators.reporters import as_text, finding_line


def ranked_text(report: Report, limit: int | None) -> str:
    """With a `limit`, a fault that recurs is listed once, so that one word cannot fill the list."""
    lines: list[str] = []
    if limit is None:
        lines += map(finding_line, report.findings)
    else:
        alike: dict[tuple[str, str], list[Finding]] = defaultdict(list)
        for finding in report.findings:
            alike[finding.rule, finding.content.partition("\0")[2]].append(finding)
        for first, *others in list(alike.values())[:limit]:
            lines.append(finding_line(first) + (f" (and {len(others):,} more like it)" if others else ""))
        if sum(map(len, list(alike.values())[:limit])) < len(report.findings):
            lines.append("  … --all lists every finding, and --html F shows them in their sentences")
    if len(report.counts) == 1:
        lines.append(f"  help: {report.rules[report.findings[0].rule].help}")
    return "".join(f"{line}\n" for line in lines) + "\n" * bool(lines) + as_text(report, 0)
