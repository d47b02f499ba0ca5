"""`hvulao validate`."""

import sys
from pathlib import Path

import click

from hvulao.cli.options import PATH, release_argument, tagset_option
from hvulao.cli.reporting import Reporting, reporting_options
from hvulao.corpus.release import Release
from hvulao.corpus.tagset import Tagset
from hvulao.validators.validation import validate


@click.command()
@release_argument
@reporting_options
@tagset_option
@click.option(
    "--schema", type=PATH, metavar="F", help="Also check the tagged layer against this JSON Schema."
)
def command(release: Release, reporting: Reporting, tagset: Tagset, schema: Path | None) -> None:
    """Find every fault in RELEASE, a folder or a ZIP, as it was published.

    Exits with 1 if there are errors. Without RELEASE: HVULAO_DATA, the cache, or the pinned download.
    """
    report = validate(
        release,
        tagset=tagset,
        schema=schema,
        select=reporting.select,
        ignore=reporting.ignore,
        baseline=reporting.baseline,
    )
    report = reporting.record(report, [*release.sources, schema])
    reporting.show(report)
    sys.exit(0 if report.ok else 1)
