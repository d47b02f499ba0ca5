"""`hvulao tag`."""

import sys
from contextlib import ExitStack
from pathlib import Path

import click

from hvulao.cli.options import PATH, format_option


@click.command("tag")
@click.option("-i", "--input", "source", type=PATH, metavar="F", help="Segmented lines.  [default: stdin]")
@click.option("-o", "--output", type=PATH, metavar="F", help="Where to write.  [default: stdout]")
@click.option("--model", type=PATH, metavar="DIR", help="A tagger from `hvulao train`.")
@click.option("--release", type=PATH, help="The release to train on when there is no --model.")
@format_option("json", "conllu", "columns")
def command(
    source: Path | None, output: Path | None, model: Path | None, release: Path | None, output_format: str
) -> None:
    """Give segmented text its part-of-speech tags.

    Without --model, a tagger is trained once from the release's tagged train layer, and cached.
    """
    from hvulao.corpus.locate import find_release
    from hvulao.files.reading import Source, stream_lines
    from hvulao.files.writing import atomic_file
    from hvulao.models.loading import load_tagger
    from hvulao.models.pos_lines import WRITERS, tag_lines

    if model and release:
        raise click.UsageError("give either --model or --release")
    inputs: list[Source | None]
    with ExitStack() as stack:
        lines = stack.enter_context(source.open("rb")) if source else sys.stdin.buffer
        if model:
            tagger, inputs = load_tagger(model), [source, *model.iterdir()]
        else:
            from hvulao.training.pos_default import default_tagger

            found = find_release(release)
            tagger, inputs = default_tagger(found), [source, *found.sources]
        sink = stack.enter_context(atomic_file(output, inputs)) if output else sys.stdout.buffer
        sentences = tag_lines(tagger, stream_lines(lines, source or "standard input"))
        sink.writelines(map(str.encode, WRITERS[output_format](sentences)))
        sink.flush()
