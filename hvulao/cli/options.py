"""Arguments that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from hvulao.corpus.locate import find_release
from hvulao.corpus.release import release_of_layers
from hvulao.corpus.tagset import read_tagset

Command = Callable[..., None]

PATH = click.Path(path_type=Path)


def release_argument(command: Command) -> Command:
    """Take `[RELEASE]` or `--raw`, `--segmented` and `--tagged`, and pass the command a `release`."""

    @click.argument("release", required=False, type=PATH)
    @click.option("--raw", type=PATH, metavar="F", help="Raw lines of one split, in place of RELEASE.")
    @click.option("--segmented", type=PATH, metavar="F", help="Segmented lines of one split.")
    @click.option("--tagged", type=PATH, metavar="F", help="Tags of one split: JSON, CoNLL-U or two columns.")
    @functools.wraps(command)
    def with_release(
        release: Path | None, raw: Path | None, segmented: Path | None, tagged: Path | None, **rest: Any
    ) -> None:
        if not (raw or segmented or tagged):
            return command(release=find_release(release), **rest)
        if release:
            raise click.UsageError("give either RELEASE or --raw, --segmented and --tagged")
        return command(release=release_of_layers(raw, segmented, tagged), **rest)

    return with_release


tagset_option = click.option(
    "--tagset",
    metavar="F|TAGS",
    callback=lambda _context, _option, value: read_tagset(value),
    help="Another corpus's tags: a file with one on each line, or a list such as N,V,ADJ.",
)

note_option = click.option("--note", metavar="TEXT", help="A remark on this copy of the data, for the card.")


def format_option(*formats: str) -> Callable[[Command], Command]:
    """`--format`, passed as `output_format`. The first is the default."""
    return click.option(
        "--format", "output_format", type=click.Choice(formats), default=formats[0], show_default=True
    )
