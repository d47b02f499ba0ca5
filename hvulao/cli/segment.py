"""`hvulao segment`."""

import os
from pathlib import Path

import click

from hvulao.cli.options import PATH
from hvulao.cli.streams import input_option, opened_lines, opened_output, output_option

_BYTES_IN_A_LAO_LETTER = 3


@click.command("segment")
@input_option
@output_option
@click.option(
    "--model",
    metavar="NAME|DIR",
    help="A folder from `hvulao train`, or a name from `hvulao benchmark`.  [default: linear]",
)
@click.option("--keep-spaces", is_flag=True, help="Make every space a boundary, between Lao letters too.")
@click.option("--words", type=PATH, metavar="F", help="Words to keep whole, one on each line.")
def command(
    source: Path | None, output: Path | None, model: str | None, keep_spaces: bool, words: Path | None
) -> None:
    """Split Lao text into words: one line out for each line in, with a space between tokens."""
    from hvulao.files.escaping import visible
    from hvulao.files.reading import read_lines
    from hvulao.models.head_start import HEAD_START
    from hvulao.models.loading import load_segmenter, segment_as_text

    inputs = [source, words, *(Path(model).glob("*") if model else ())]
    with opened_lines(source, output) as batches, opened_output(output, inputs) as sink:
        HEAD_START.expect((source.stat() if source else os.fstat(0)).st_size / _BYTES_IN_A_LAO_LETTER)
        segmenter = load_segmenter(model, keep_spaces=keep_spaces, words=read_lines(words) if words else [])
        on_terminal = sink.isatty()
        for lines in batches:
            text = segment_as_text(segmenter, lines)
            sink.write(("\n".join(map(visible, text.split("\n"))) if on_terminal else text).encode())
            sink.flush()
