"""`hvulao stats`."""

from pathlib import Path

import click

from hvulao.cli.options import PATH, format_option, release_argument, tagset_option
from hvulao.corpus.release import Release
from hvulao.corpus.tagset import Tagset


@click.command("stats")
@release_argument
@format_option("text", "json", "markdown", "latex", "csv")
@click.option("--as-published", is_flag=True, help="Count each layer as it stands, with no repair.")
@click.option(
    "--compare-paper", is_flag=True, help="Set the figures beside the paper's, with each difference."
)
@click.option("--figures", type=PATH, metavar="DIR", help="Also draw the figures there, as PNG, SVG and PDF.")
@click.option(
    "-o", "--output", type=PATH, metavar="DIR", help="Print nothing; write every format and figure there."
)
@click.option(
    "--top",
    type=click.IntRange(0, 10**6),
    default=20,
    metavar="N",
    show_default=True,
    help="How many of the most frequent words to list.",
)
@click.option(
    "--note", metavar="TEXT", help="A line for the tables and each figure, such as the data's source."
)
@tagset_option
def command(
    release: Release,
    output_format: str,
    as_published: bool,
    compare_paper: bool,
    figures: Path | None,
    output: Path | None,
    top: int,
    note: str | None,
    tagset: Tagset,
) -> None:
    """Compute the corpus tables and figures, by default from the repaired sentences."""
    from hvulao.stats.counting import count_release
    from hvulao.stats.output import render, write_folder

    statistics = count_release(
        release, as_published=as_published, compare_paper=compare_paper, tagset=tagset, top=top
    )
    if note:
        statistics["note"] = note
    if output:
        write_folder(statistics, output, release.sources)
    if figures:
        from hvulao.stats.figures import draw_figures

        draw_figures(statistics, figures, release.sources)
    if not output:
        click.echo(render(statistics, output_format), nl=False)
