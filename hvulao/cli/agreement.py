"""`hvulao agreement`."""

import json
from pathlib import Path

import click

from hvulao.cli.options import PATH, format_option
from hvulao.files.escaping import delimited

SHOWN = 20


@click.command()
@click.argument("files", metavar="F F...", nargs=-1, required=True, type=PATH)
@click.option(
    "--all", "everything", is_flag=True, help=f"List every disagreement, not the {SHOWN} commonest."
)
@format_option("text", "json", "tsv")
def command(files: tuple[Path, ...], everything: bool, output_format: str) -> None:
    """Measure how far two or more annotations of the same sentences agree.

    Each file holds segmented lines, or tagged words as JSON, CoNLL-U or two columns.
    """
    from hvulao.audit.agreement import agreement
    from hvulao.audit.agreement_text import as_text
    from hvulao.corpus.loading import load_corpus
    from hvulao.corpus.locate import release_of_file

    corpora = {}
    for number, path in enumerate(files, 1):
        name = f"{path} ({number})" if str(path) in corpora else str(path)
        corpora[name] = load_corpus(release_of_file(path), tagset=None, named=True)
    result = agreement({name: corpus.split("data") for name, corpus in corpora.items()})
    # Blank lines give no sentences, so a sentence's position is not always its number in the file.
    first = corpora[str(files[0])]
    for item in result.disagreements:
        item["sentence"] = first.places[first.split("data")[item.sentence - 1].id].sentence
    if output_format == "json":
        click.echo(json.dumps(result, ensure_ascii=False, indent=1))
    elif output_format == "tsv":
        rows = [(item.sentence, item.token, item.kind, *item.readings) for item in result.disagreements]
        click.echo(delimited([("sentence", "token", "kind", *result.annotations), *rows]), nl=False)
    else:
        click.echo(as_text(result, None if everything else SHOWN))
