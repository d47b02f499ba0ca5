"""`hvulao demo`."""

import tempfile
from pathlib import Path

import click

from hvulao.cli.options import PATH
from hvulao.cli.repair import summary
from hvulao.corpus.locate import find_release
from hvulao.corpus.release import SAMPLE
from hvulao.files.escaping import visible
from hvulao.validators.repairing import repair
from hvulao.validators.reporters import as_text
from hvulao.validators.validation import validate


@click.command()
@click.argument("release", required=False, type=PATH)
def command(release: Path | None) -> None:
    """Validate, repair and load RELEASE, by default the package's sample. Faults do not fail the demo."""
    from hvulao.hub.loading import load_dataset

    if release is None:
        click.echo("This is the sample: 40 model-labelled sentences with planted faults, not the corpus.\n")
    opened = find_release(release or SAMPLE)
    click.echo("== hvulao validate\n")
    click.echo(as_text(validate(opened)))
    click.echo("== hvulao repair\n")
    with tempfile.TemporaryDirectory() as scratch:
        click.echo(summary(repair(opened, Path(scratch, "repaired"))))
    click.echo('\n== hvulao.load_dataset("hvulao")\n')
    dataset = load_dataset("hvulao", data_dir=str(release or SAMPLE))
    for name, rows in dataset.items():
        tagged = len(rows) - rows.data.column("pos_tags").null_count
        click.echo(visible(f"{name}: {len(rows):,} rows, {tagged:,} with tags"))
    row = rows[0]
    row["pos_tags"] = row["pos_tags"] and rows.features["pos_tags"].feature.int2str(row["pos_tags"])
    click.echo("\n" + "\n".join(visible(f"{column:<9}{value}") for column, value in row.items()))
