"""The `hvulao` command: finds the subcommand, and turns the library's errors into messages."""

import atexit
import gc
import io
import logging
import os
import sys
from importlib import import_module

import click

from hvulao.errors import HvulaoError
from hvulao.files.escaping import visible
from hvulao.version import VERSION

# Each is `command` in the module of that name, which is imported only when it runs.
COMMANDS = {
    "segment": "Split Lao text into words.",
    "tag": "Give segmented text its part-of-speech tags.",
    "fetch": "Download the pinned release.",
    "validate": "Find every fault in a release as published.",
    "repair": "Write a release with its mechanical faults mended.",
    "export": "Write the repaired corpus as Parquet, JSON Lines, CoNLL-U or BIO.",
    "publish": "Upload the repaired corpus to the Hugging Face Hub.",
    "stats": "Compute the corpus tables and figures.",
    "evaluate": "Score predictions against a gold file.",
    "train": "Train a segmenter or a tagger.",
    "benchmark": "Compare segmenters on the test split.",
    "audit": "Rank the likely faults in the annotation itself.",
    "concordance": "List every occurrence of a string in context.",
    "agreement": "Measure how far annotations of the same sentences agree.",
    "diff": "Say what changed between two releases.",
    "annotate": "Grow the corpus: pre-annotate, review, adjudicate, export.",
    "demo": "Validate, repair and load the sample, or a release.",
}
_EXTRAS = {
    "train": ("torch", "transformers", "accelerate", "tokenizers"),
    "annotate": ("fastapi", "starlette", "uvicorn", "openai"),
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"hvulao.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(
    cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(VERSION, prog_name="hvulao")
def group() -> None:
    """The HVULao corpus of segmented Lao, and the tools around it."""


class _Notes(logging.Handler):
    """The library's notes, one line each on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        click.echo(visible(record.getMessage()), err=True)


def _fail(message: str, status: int) -> None:
    click.echo("error: " + "\n".join(map(visible, message.split("\n"))), err=True)
    sys.exit(status)


def run(arguments: list[str] | None = None, only: str | None = None) -> None:
    """Run `hvulao`, or with `only` the program `hvulao-<only>`. Always ends in `SystemExit`."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Commands make millions of objects and few cycles; by default, collecting takes a tenth of the time.
    gc.set_threshold(100_000, 20, 100)
    # The last collection, on exit, would free only what the system is about to.
    atexit.register(gc.freeze)
    logger = logging.getLogger("hvulao")
    logger.handlers, logger.propagate = [_Notes()], False
    logger.setLevel(logging.INFO)
    try:
        command = import_module(f"hvulao.cli.{only}").command if only else group
        command.main(arguments, f"hvulao-{only}" if only else "hvulao", **group.context_settings)
    except HvulaoError as error:
        _fail(str(error), error.exit_status)
    except ModuleNotFoundError as error:
        for extra, packages in _EXTRAS.items():
            if error.name in packages:
                _fail(f'this needs {error.name}; install the extra with: pip install ".[{extra}]"', 2)
        raise
    except OSError as error:
        if sys.stdout is sys.__stdout__:
            # Python would try the failed write again on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        _fail(f"{error.filename or 'input or output'}: {error.strerror or error}", 2)


def main() -> None:
    run()


def validate() -> None:
    run(only="validate")


def stats() -> None:
    run(only="stats")


def train() -> None:
    run(only="train")
