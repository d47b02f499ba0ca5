"""What `validate` and `audit` share: choosing rules, baselines, and printing a report."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from hvulao.cli.options import PATH, Command, format_option
from hvulao.files.reading import Source
from hvulao.files.writing import write_text
from hvulao.validators.baseline import baseline_json
from hvulao.validators.findings import Report
from hvulao.validators.reporters import REPORTERS, as_text
from hvulao.validators.selection import AnyReport

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reporting:
    output_format: str
    show_all: bool
    select: tuple[str, ...]
    ignore: tuple[str, ...]
    baseline: Path | None
    write_baseline: Path | None

    def record(self, report: AnyReport, inputs: Iterable[Source | None]) -> AnyReport:
        """Write the baseline if one was asked for, which makes every finding a known one."""
        if not self.write_baseline:
            return report
        write_text(self.write_baseline, baseline_json(report), inputs)
        log.info("wrote %s findings to %s", f"{len(report.findings):,}", self.write_baseline)
        return replace(report, findings=[], baselined=len(report.findings))

    def show(self, report: Report) -> None:
        everything = self.show_all and self.output_format == "text"
        click.echo(as_text(report, None) if everything else REPORTERS[self.output_format](report), nl=False)


def reporting_options(command: Command) -> Command:
    """Take the options of a report, and pass the command a `reporting`."""

    @format_option(*REPORTERS)
    @click.option("--all", "show_all", is_flag=True, help="List every finding, not only the first few.")
    @click.option("--select", multiple=True, metavar="RULES", help="Report only these rules.")
    @click.option("--ignore", multiple=True, metavar="RULES", help="Leave these rules out.")
    @click.option("--baseline", type=PATH, metavar="F", help="Let the findings known to this file pass.")
    @click.option("--write-baseline", type=PATH, metavar="F", help="Record every finding as known.")
    @wraps(command)
    def with_reporting(**options: Any) -> None:
        reporting = Reporting(**{name: options.pop(name) for name in Reporting.__dataclass_fields__})
        if reporting.baseline and reporting.write_baseline:
            raise click.UsageError("give either --baseline or --write-baseline")
        command(reporting=reporting, **options)

    return with_reporting
