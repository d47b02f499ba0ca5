"""`hvulao export`."""

from pathlib import Path

import click

from hvulao.cli.options import PATH, format_option, note_option, release_argument, tagset_option
from hvulao.corpus.release import Release
from hvulao.corpus.tagset import Tagset
from hvulao.files.escaping import visible


@click.command()
@release_argument
@click.option(
    "-o", "--output", required=True, type=PATH, metavar="DIR", help="A new folder, or an earlier export."
)
@format_option("parquet", "jsonl", "conllu", "bio")
@tagset_option
@note_option
def command(release: Release, output: Path, output_format: str, tagset: Tagset, note: str | None) -> None:
    """Write the repaired corpus to a folder, with a dataset card and Croissant metadata.

    datasets.load_dataset(DIR) opens a Parquet or JSON Lines export.
    """
    from hvulao.hub.export import export

    for split in export(release, output, output_format, tagset=tagset, note=note).splits:
        click.echo(visible(f"{output / split.path}: {len(split.sentences):,} rows"))
