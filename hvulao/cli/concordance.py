"""`hvulao concordance`."""

import json
import logging
import shutil
from typing import TYPE_CHECKING

import click

from hvulao.cli.options import format_option, release_argument
from hvulao.corpus.release import Release
from hvulao.files.escaping import delimited, visible

if TYPE_CHECKING:
    from hvulao.audit.concordance import Grouping


@click.command()
@click.argument("query")
@release_argument
@click.option(
    "--group-by",
    type=click.Choice(["segmentation", "tag", "none"]),
    help="Default: segmentation for text, and the corpus's order for TSV and JSON.",
)
@click.option("--whole-words", is_flag=True, help="Leave out occurrences that start or end inside a word.")
@click.option("--split", metavar="NAME", help="Search only this split.")
@click.option("--width", type=click.IntRange(40, 1000), help="Columns of text. Default: the terminal's.")
@format_option("text", "tsv", "json")
def command(
    query: str,
    release: Release,
    group_by: "Grouping | None",
    whole_words: bool,
    split: str | None,
    width: int | None,
    output_format: str,
) -> None:
    """List every occurrence of QUERY in context, however it was segmented."""
    from hvulao.audit.concordance import COLUMNS, aligned_lines, concordance, grouped
    from hvulao.corpus.loading import load_corpus

    corpus = load_corpus(release, tagset=None)
    sentences = corpus.split(split) if split else [s for rows in corpus.splits.values() for s in rows]
    hits = concordance(query, sentences, whole_words=whole_words)
    if not hits:
        logging.getLogger(__name__).info('"%s" does not occur', query)
    groups = grouped(hits, group_by or ("segmentation" if output_format == "text" else "none"))
    hits = [hit for group in groups.values() for hit in group]
    if output_format == "json":
        counts = {way: len(group) for way, group in grouped(hits, group_by or "segmentation").items()}
        result = {"occurrences": [hit.row() for hit in hits], "counts": counts}
        click.echo(json.dumps(result, ensure_ascii=False, indent=1))
    elif output_format == "tsv":
        click.echo(delimited([COLUMNS, *(hit.row().values() for hit in hits)]), nl=False)
    elif hits:
        lines = aligned_lines(hits, width or shutil.get_terminal_size((110, 0)).columns)
        blocks = [
            click.style(f"{visible(name)}: {len(group):,} of {len(hits):,}", bold=True)
            + "".join(
                f"\n{before}{click.style(middle, fg='cyan')}{after}"
                for _, (before, middle, after) in zip(group, lines, strict=False)
            )
            for name, group in groups.items()
        ]
        click.echo("\n\n".join(blocks))
