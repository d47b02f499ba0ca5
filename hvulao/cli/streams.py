"""The input and the output of a command that works line by line."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from io import BufferedIOBase
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any, cast

import click

from hvulao.files.reading import Source, stream_lines
from hvulao.files.writing import atomic_file


def _unless_dash(_context: click.Context, _option: click.Parameter, name: str | None) -> Path | None:
    return None if name is None or name == "-" else Path(name)


_FILE: dict[str, Any] = {"type": click.Path(allow_dash=True), "metavar": "F", "callback": _unless_dash}
input_option = click.option("-i", "--input", "source", help="The lines.  [default: stdin]", **_FILE)
output_option = click.option("-o", "--output", help="Where to write.  [default: stdout]", **_FILE)


def opened_output(output: Path | None, inputs: Iterable[Source | None]) -> AbstractContextManager[IO[bytes]]:
    return atomic_file(output, inputs) if output else nullcontext(sys.stdout.buffer)


@contextmanager
def opened_lines(source: Path | None, output: Path | None) -> Iterator[Iterator[list[str]]]:
    """Batches of lines, with a progress bar where it is all that the terminal shows."""
    with ExitStack() as stack:
        stream: IO[bytes] = stack.enter_context(source.open("rb")) if source else sys.stdin.buffer
        if sys.stderr.isatty() and not stream.isatty() and (output or not sys.stdout.isatty()):
            stream = stack.enter_context(_with_progress(stream, source.stat().st_size if source else None))
        yield stream_lines(stream, source or "standard input")


@contextmanager
def _with_progress(stream: IO[bytes], total: int | None) -> Iterator[IO[bytes]]:
    from tqdm import tqdm

    def read(size: int) -> bytes:
        block = cast(BufferedIOBase, stream).read1(size)
        bar.update(len(block))
        return block

    with tqdm(total=total, unit="B", unit_scale=True, delay=0.5, leave=False) as bar:
        yield cast(IO[bytes], SimpleNamespace(read=read))
