"""`hvulao tag`."""

from pathlib import Path

import click

from hvulao.cli.options import PATH, format_option
from hvulao.cli.streams import input_option, opened_lines, opened_output, output_option


@click.command("tag")
@input_option
@output_option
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
    from hvulao.files.reading import Source
    from hvulao.models.loading import load_tagger
    from hvulao.models.pos_lines import WRITERS, tag_lines

    if model and release:
        raise click.UsageError("give either --model or --release")
    inputs: list[Source | None]
    with opened_lines(source, output) as batches:
        if model:
            tagger, inputs = load_tagger(model), [source, *model.iterdir()]
        else:
            from hvulao.training.pos_default import default_tagger

            found = find_release(release)
            tagger, inputs = default_tagger(found), [source, *found.sources]
        with opened_output(output, inputs) as sink:
            sink.writelines(map(str.encode, WRITERS[output_format](tag_lines(tagger, batches))))
            sink.flush()
