"""`hvulao train`."""

import json
from typing import Any

import click

from hvulao.cli.options import PATH, format_option, release_argument
from hvulao.corpus.release import Release
from hvulao.corpus.tagset import TAGS, read_tagset
from hvulao.training.recipes import RECIPES

_COUNT = click.IntRange(min=1)
_RECIPES = "\b\nRecipes:\n" + "\n".join(f"  {name:9} {recipe.summary}" for name, recipe in RECIPES.items())


def _seeds(context: click.Context, option: click.Parameter, value: str) -> list[int]:
    seed = click.IntRange(0, 2**32 - 1)
    return list(dict.fromkeys(seed(part, option, context) for part in value.split(",")))


@click.command("train", epilog=_RECIPES)
@release_argument
@click.option("-o", "--output", type=PATH, required=True, metavar="DIR", help="The run's folder.")
@click.option("--recipe", type=click.Choice(list(RECIPES)), default="paper", show_default=True)
@click.option("--test", type=PATH, metavar="F", help="Score on this segmented or tagged file.")
@click.option(
    "--seeds",
    "--seed",
    default="42",
    callback=_seeds,
    metavar="N,N,…",
    help="One run for each.  [default: 42]",
)
@click.option("--train-size", type=_COUNT, metavar="N", help="Use N sentences, 15% of them for validation.")
@click.option("--learning-curve", is_flag=True, help="Also train on one to four fifths of the sentences.")
@click.option(
    "--tagset", metavar="F|TAGS", help="The usable tags.  [default: the corpus's; any with --tagged]"
)
@click.option("--base-model", metavar="NAME|DIR", help="The encoder to start from.  [default: XLM-R base]")
@click.option("--epochs", type=_COUNT, metavar="N", help="In place of the recipe's number.")
@click.option("--learning-rate", type=click.FloatRange(0, 1, min_open=True), metavar="X", help="Its peak.")
@click.option("--batch-size", type=_COUNT, metavar="N", help="Sentences in a step, over all processes.")
@click.option("--layers", type=_COUNT, metavar="N", help="Keep only the encoder's lowest N layers.")
@click.option("--device", type=click.Choice(["auto", "cpu", "cuda"]), default="auto", show_default=True)
@click.option(
    "--precision", type=click.Choice(["auto", "bf16", "fp16", "fp32"]), default="auto", show_default=True
)
@click.option(
    "--overwrite",
    is_flag=True,
    help="Replace the run in DIR. One that this very command left unfinished goes on.",
)
@format_option("text", "json")
def command(release: Release, tagset: str | None, output_format: str, **options: Any) -> None:
    """Train a segmenter or a tagger, and score it beside the paper's.

    DIR is then a --model for other commands. After a kill, the same command goes on from the last checkpoint.
    """
    from hvulao.training.reports import as_text
    from hvulao.training.runs import train

    tags = read_tagset(tagset) if tagset else TAGS if release.root else None
    given = {name: value for name, value in options.items() if value is not None}
    if summary := train(release, tagset=tags, **given):
        click.echo(json.dumps(summary, indent=2) if output_format == "json" else as_text(summary).rstrip())
