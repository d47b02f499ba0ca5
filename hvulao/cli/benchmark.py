"""`hvulao benchmark`."""

import json
from pathlib import Path

import click

from hvulao.cli.options import PATH, format_option, release_argument
from hvulao.corpus.release import Release


@click.command("benchmark")
@release_argument
@click.option("--model", "models", multiple=True, metavar="DIR", help="Add a segmenter from `hvulao train`.")
@click.option(
    "--predicted", multiple=True, type=PATH, metavar="F", help="Add a file of segmented test lines."
)
@click.option(
    "--systems",
    metavar="NAMES",
    help="Only these of linear, maximal-matching, crf, laonlp, icu and xlmr-subwords, as in linear,icu.",
)
@click.option(
    "--folds", type=click.IntRange(2, 100), metavar="N", help="Cross-validate over all the splits together."
)
@click.option(
    "--write-inputs",
    type=PATH,
    metavar="DIR",
    help="Score nothing; write paper.txt and strict.txt for another system to segment, and gold.txt.",
)
@format_option("text", "markdown", "json")
def command(
    release: Release,
    models: tuple[str, ...],
    predicted: tuple[Path, ...],
    systems: str | None,
    folds: int | None,
    write_inputs: Path | None,
    output_format: str,
) -> None:
    """Compare segmenters on the test split, under both protocols, with intervals and speed.

    --model and --predicted can be repeated.
    """
    from hvulao.corpus.loading import load_corpus
    from hvulao.training import comparison, comparison_tables

    if write_inputs and (models or predicted or systems or folds):
        raise click.UsageError("--write-inputs scores nothing, so give it on its own")
    corpus = load_corpus(release, tagset=None)
    if write_inputs:
        return comparison.write_inputs(corpus, write_inputs, release.sources)
    names = (systems or "").replace(",", " ").split() or comparison.SYSTEMS
    result = comparison.compare_systems(
        corpus, systems=names, models=models, predictions=predicted, folds=folds
    )
    if output_format == "json":
        return click.echo(json.dumps(comparison_tables.with_quotation(result), ensure_ascii=False, indent=2))
    render = comparison_tables.as_text if output_format == "text" else comparison_tables.as_markdown
    return click.echo(render(result))
