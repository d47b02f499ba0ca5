"""`hvulao segment`."""

import sys
from contextlib import ExitStack, nullcontext
from io import BufferedIOBase
from pathlib import Path
from types import SimpleNamespace
from typing import IO, cast

import click

from hvulao.cli.options import PATH


@click.command("segment")
@click.option("-i", "--input", "source", type=PATH, metavar="F", help="Lines of text.  [default: stdin]")
@click.option("-o", "--output", type=PATH, metavar="F", help="Where to write.  [default: stdout]")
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
    from hvulao.files.reading import read_lines, stream_lines
    from hvulao.files.writing import atomic_file
    from hvulao.models.compiling import HeadStart
    from hvulao.models.loading import load_segmenter, segment_as_text

    inputs = [source, words, *(Path(model).glob("*") if model else ())]
    with ExitStack() as stack:
        stream = stack.enter_context(source.open("rb")) if source else sys.stdin.buffer
        sink = stack.enter_context(atomic_file(output, inputs)) if output else sys.stdout.buffer
        listed = read_lines(words) if words else []
        head_start = HeadStart()
        with head_start.spend(listed) if model is None else nullcontext():
            segmenter = load_segmenter(model, keep_spaces=keep_spaces, words=listed)
        on_terminal = sink.isatty()
        if sys.stderr.isatty() and not on_terminal and not stream.isatty():
            stream = _with_progress(stream, source, stack)
        for lines in stream_lines(stream, source or "standard input"):
            with head_start.spend(lines):
                text = segment_as_text(segmenter, lines)
            sink.write(("\n".join(map(visible, text.split("\n"))) if on_terminal else text).encode())
            sink.flush()


def _with_progress(stream: IO[bytes], source: Path | None, stack: ExitStack) -> IO[bytes]:
    from tqdm import tqdm

    total = source.stat().st_size if source else None
    bar = stack.enter_context(tqdm(total=total, unit="B", unit_scale=True, delay=0.5, leave=False))

    def read(size: int) -> bytes:
        block = cast(BufferedIOBase, stream).read1(size)
        bar.update(len(block))
        return block

    return cast(IO[bytes], SimpleNamespace(read=read))
