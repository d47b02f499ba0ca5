"""Which findings a report shows: those of the chosen rules that a baseline does not know."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from hvulao.errors import InputError
from hvulao.validators.baseline import read_baseline
from hvulao.validators.findings import Report, Rule

AnyReport = TypeVar("AnyReport", bound=Report)


class Selection:
    """Made before the work, so that a mistyped rule or a wrong baseline is refused at once."""

    def __init__(
        self, rules: Mapping[str, Rule], select: Iterable[str], ignore: Iterable[str], baseline: Path | None
    ) -> None:
        selected, ignored = _names(select), _names(ignore)
        if unknown := sorted((selected | ignored) - rules.keys()):
            raise InputError(f"no rule is named {', '.join(unknown)}; choose from {', '.join(rules)}")
        wanted = (selected or rules.keys()) - ignored
        self.rules = {name: rule for name, rule in rules.items() if name in wanted}
        self._known = Counter[str]() if baseline is None else read_baseline(baseline)

    def narrow(self, report: AnyReport) -> AnyReport:
        chosen = [finding for finding in report.findings if finding.rule in self.rules]
        remaining, new = self._known.copy(), []
        for finding in chosen:
            if remaining and remaining[fingerprint := finding.fingerprint] > 0:
                remaining[fingerprint] -= 1
            else:
                new.append(finding)
        return replace(report, findings=new, rules=self.rules, baselined=len(chosen) - len(new))


def _names(given: Iterable[str]) -> set[str]:
    """From a list, or a string such as `crlf,bom`."""
    return set((given if isinstance(given, str) else ",".join(given)).replace(",", " ").split())
