"""`hvulao evaluate`."""

import json
from pathlib import Path

import click

from hvulao.cli.options import PATH, format_option
from hvulao.evaluation.protocols import PROTOCOLS, STRICT


@click.command("evaluate")
@click.option("--gold", type=PATH, metavar="F", required=True, help="The right answers.")
@click.option("--predicted", type=PATH, metavar="F", required=True, help="One prediction for each of them.")
@click.option("--against", type=PATH, metavar="F", help="Another system's predictions, for a paired test.")
@click.option("--train", type=PATH, metavar="F|RELEASE", help="Training data, for recall on unseen words.")
@click.option(
    "--protocol",
    type=click.Choice(list(PROTOCOLS)),
    default=STRICT.name,
    show_default=True,
    help="What the system was given: raw lines (paper), or the gold's own characters (strict).",
)
@format_option("text", "json")
def command(
    gold: Path, predicted: Path, against: Path | None, train: Path | None, protocol: str, output_format: str
) -> None:
    """Score predictions against a gold file.

    A file holds segmented lines, or tagged words as JSON, CoNLL-U or two columns.
    """
    from hvulao.evaluation.files import evaluate_files
    from hvulao.evaluation.report import as_text

    result = evaluate_files(gold, predicted, protocol=protocol, train=train, against=against)
    click.echo(
        as_text(result) if output_format == "text" else json.dumps(result, ensure_ascii=False, indent=2)
    )
