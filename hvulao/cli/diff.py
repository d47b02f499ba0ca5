"""`hvulao diff`."""

from pathlib import Path

import click

from hvulao.cli.options import PATH, format_option
from hvulao.corpus.locate import find_release, is_one_file, release_of_file

SHOWN = 20


@click.command()
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@click.option("--all", "everything", is_flag=True, help=f"List every change, not {SHOWN} of each kind.")
@format_option("markdown", "json")
def command(old: Path, new: Path, everything: bool, output_format: str) -> None:
    """Say what changed between two releases, as Markdown for release notes.

    OLD and NEW may also be single files of segmented or tagged sentences.
    """
    from hvulao.audit.changes import diff
    from hvulao.audit.release_notes import as_json, as_markdown

    changes = diff(
        *(release_of_file(path) if is_one_file(path) else find_release(path) for path in (old, new))
    )
    if output_format == "json":
        click.echo(as_json(changes))
    else:
        names = [(path.resolve() if path.is_dir() else path).name for path in (old, new)]
        old_name, new_name = map(str, (old, new)) if names[0] == names[1] else names
        click.echo(as_markdown(changes, old_name, new_name, None if everything else SHOWN))
