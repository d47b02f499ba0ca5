"""`hvulao audit`."""

import logging
from pathlib import Path

import click

from hvulao.cli.options import PATH, release_argument, tagset_option
from hvulao.cli.reporting import Reporting, reporting_options
from hvulao.corpus.release import Release
from hvulao.corpus.tagset import TAGS, Tagset
from hvulao.errors import InputError
from hvulao.files.writing import refuse_overwrite, write_text


@click.command()
@release_argument
@reporting_options
@click.option("--top", type=click.IntRange(0), default=20, show_default=True, help="How many faults to list.")
@click.option(
    "--html", type=PATH, metavar="F", help="Also write a page for reading the findings in a browser."
)
@click.option("--model-check", is_flag=True, help="Also find where cross-validated models firmly disagree.")
@tagset_option
def command(
    release: Release, reporting: Reporting, top: int, html: Path | None, model_check: bool, tagset: Tagset
) -> None:
    """Rank the likely faults in RELEASE's segmentation, spelling and tags, surest first.

    These are suggestions: nothing is rewritten, and the exit status is 0 whatever is found.
    """
    from hvulao.audit.auditing import audit
    from hvulao.audit.listing import ranked_text
    from hvulao.audit.rules import RULES
    from hvulao.validators.selection import Selection

    if html:
        refuse_overwrite(html, [*release.sources, reporting.baseline])
        for source in release.sources:
            if isinstance(source, Path) and source.is_fifo():
                raise InputError(f"{source}: a pipe, but --html has to read it twice; save it as a file")
    selection = Selection(RULES, reporting.select, reporting.ignore, reporting.baseline)
    if model_check or reporting.select:
        model_check = any(rule.startswith("model-") for rule in selection.rules)
    whole = audit(release, tagset=None if tagset == TAGS else tagset, model_check=model_check)
    report = reporting.record(selection.narrow(whole), release.sources)
    if html:
        from hvulao.audit.page import page
        from hvulao.validators.validation import validate

        named = release.location
        title = (named.resolve() if isinstance(named, Path) else named).name or "the release"
        write_text(html, page(title, report, validate(release, tagset=tagset)), [reporting.write_baseline])
        logging.getLogger(__name__).info("wrote %s", html)
    if reporting.output_format == "text":
        click.echo(ranked_text(report, None if reporting.show_all else top), nl=False)
    else:
        reporting.show(report)
