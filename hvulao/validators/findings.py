"""Rules, findings and reports: the vocabulary that `validate` and `audit` share."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]


class Rule(NamedTuple):
    name: str
    severity: Severity
    summary: str
    """What the rule finds, as a sentence."""
    help: str
    """What to do about it."""


def rule_table(*rules: Rule) -> dict[str, Rule]:
    return {rule.name: rule for rule in rules}


@dataclass(slots=True)
class Finding:
    rule: str
    severity: Severity
    split: str
    file: str
    line: int | None
    """None only where there is no file."""
    sentence: int | None
    """The entry's number in `file`; None for a finding about the whole file."""
    message: str
    content: str = ""
    """What identifies the fault wherever it stands in the file: text, never a position."""
    sentence_id: str | None = None
    """The dataset row that it concerns."""
    found: str | None = None
    expected: str | None = None
    """With `found`, the two whole texts, where the fault is that they differ."""

    @property
    def fingerprint(self) -> str:
        identity = f"{self.rule}\0{self.split}\0{self.content}"
        return hashlib.sha256(identity.encode(errors="backslashreplace")).hexdigest()[:16]

    def extra(self) -> dict[str, object]:
        """Further keys for the JSON report."""
        return {}


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    rules: Mapping[str, Rule] = field(repr=False)
    """The rules that were applied."""
    root: Path | None = None
    """The folder that the findings' files are named from, if it is not the working folder."""
    baselined: int = 0
    """How many known findings a baseline took out."""

    @property
    def ok(self) -> bool:
        """Whether there are no errors. Warnings do not count."""
        return all(finding.severity != "error" for finding in self.findings)

    @property
    def counts(self) -> dict[str, int]:
        """Findings for each rule that has any, in the order of the rules."""
        counts = Counter(finding.rule for finding in self.findings)
        return {name: counts[name] for name in self.rules if name in counts}

    def __repr__(self) -> str:
        return f"Report(ok={self.ok}, counts={self.counts})"
