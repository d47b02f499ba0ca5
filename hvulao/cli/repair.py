"""`hvulao repair`."""

from pathlib import Path

import click

from hvulao.cli.options import PATH, release_argument, tagset_option
from hvulao.corpus.release import Release
from hvulao.corpus.tagset import Tagset
from hvulao.validators.repairing import CHANGES, UNRESOLVED, Outcome, repair


def summary(outcome: Outcome) -> str:
    parts = [] if outcome.changes else ["Nothing to mend."]
    for title, counts in (
        (f"Mended, each with its original text in {CHANGES}:", dict(outcome.changes.most_common())),
        (f"Left for a person, each listed in {UNRESOLVED}:", outcome.unresolved.counts),
    ):
        if counts:
            parts += [title, *(f"{count:>7,}  {name}" for name, count in counts.items())]
    return "\n".join(parts)


@click.command()
@release_argument
@click.option("-o", "--output", type=PATH, required=True, metavar="DIR", help="The folder to write.")
@click.option("--raw-from-tokens", is_flag=True, help="Write each row's `text` as its raw line.")
@tagset_option
def command(release: Release, output: Path, raw_from_tokens: bool, tagset: Tagset) -> None:
    """Write RELEASE again with every mechanical fault mended, and list what needs a person.

    The input is never changed.
    """
    click.echo(summary(repair(release, output, tagset=tagset, raw_from_tokens=raw_from_tokens)))
