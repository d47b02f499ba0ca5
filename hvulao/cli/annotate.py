"""`hvulao annotate`: from raw text to a release."""

import json
import logging
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from hvulao.cli.options import PATH, format_option

log = logging.getLogger("hvulao")

project_argument = click.argument("folder", metavar="PROJECT", type=PATH)


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_InOrder)
def command() -> None:
    """Grow the corpus: pre-annotate, review in a browser, adjudicate, export.

    A PROJECT is a folder with one SQLite database.
    """


@command.command()
@project_argument
@click.option(
    "--raw", type=PATH, multiple=True, metavar="F", help="One sentence on each line. May be repeated."
)
@click.option("--source", metavar="NAME", help="Where the raw text comes from.  [default: the file's name]")
@click.option(
    "--split", default="train", show_default=True, help="The split that the raw text is exported in."
)
@click.option(
    "--min-letters",
    type=click.IntRange(0),
    default=8,
    show_default=True,
    help="Fewer Lao letters make a fragment.",
)
@click.option(
    "--release", type=PATH, metavar="RELEASE", help="Review this release, its flagged sentences first."
)
@click.option(
    "--segmented", type=PATH, metavar="F", help="Review this segmented layer; --raw is then its raw layer."
)
@click.option("--tagged", type=PATH, metavar="F", help="Review this tagged layer.")
@click.option(
    "--reference", type=PATH, metavar="RELEASE", help="Only show how this release treats each string."
)
@click.option(
    "--double",
    type=click.FloatRange(0, 1),
    metavar="SHARE",
    help="The share that two people read.  [default: 0.05]",
)
@click.option(
    "--tagset", metavar="F|TAGS", help="Other tags: a file with one on each line, or a list such as N,V,ADJ."
)
def init(
    folder: Path,
    raw: tuple[Path, ...],
    source: str | None,
    split: str,
    min_letters: int,
    release: Path | None,
    segmented: Path | None,
    tagged: Path | None,
    reference: Path | None,
    double: float | None,
    tagset: str | None,
) -> None:
    """Start a project, or add text to one."""
    from hvulao.annotation import intake, second_readings
    from hvulao.annotation.project import DATABASE, open_or_create
    from hvulao.cli.annotate_reports import intake_report
    from hvulao.corpus.locate import find_release
    from hvulao.corpus.release import release_of_layers
    from hvulao.corpus.tagset import read_tagset

    adding = bool(raw or release or segmented or tagged)
    if not adding and not ((folder / DATABASE).exists() and (reference or double is not None)):
        raise click.UsageError("give the text as --raw F, or a release as --release RELEASE")
    releases = [find_release(release)] if release else []
    if segmented or tagged:
        if len(raw) > 1:
            raise click.UsageError("with --segmented or --tagged, give --raw once at most")
        releases.append(release_of_layers(raw[0] if raw else None, segmented, tagged))
        raw = ()
    taken = intake.Intake()
    with open_or_create(folder, read_tagset(tagset) if tagset else None) as project:
        if reference or releases:
            from hvulao.annotation.release_intake import add_reference, add_release

            if reference:
                add_reference(project, find_release(reference))
            for opened in releases:
                add_release(project, opened, taken)
        intake.add_raw(project, raw, taken, source=source, split=split, min_letters=min_letters)
        if double is not None:
            second_readings.set_double_share(project, double)
        intake.require_sentences(project, taken)
    if adding:
        click.echo(intake_report(taken, intake.list_dropped(folder, taken, raw)))


def _settings(_context: object, _option: object, given: tuple[str, ...]) -> dict[str, object]:
    try:
        return {name: json.loads(value) for name, value in (setting.split("=", 1) for setting in given)}
    except (ValueError, RecursionError):
        raise click.BadParameter(
            "expected NAME=JSON, such as temperature=0.2 or reasoning_effort='\"low\"'"
        ) from None


@command.command("pre-annotate")
@project_argument
@click.option(
    "--model",
    metavar="NAME|DIR",
    help="A segmenter.  [default: the project's retrained one, else the built-in]",
)
@click.option("--tagger", type=PATH, metavar="DIR", help="A tagger from `hvulao train`.")
@click.option("--llm", metavar="MODEL", help="Ask this model for words and tags. Needs --base-url.")
@click.option(
    "--base-url", metavar="URL", help="An OpenAI-compatible endpoint. The sentences are sent there."
)
@click.option(
    "--key-variable",
    default="OPENAI_API_KEY",
    show_default=True,
    help="The environment variable with the key.",
)
@click.option(
    "--setting",
    "settings",
    multiple=True,
    metavar="NAME=JSON",
    callback=_settings,
    help="A field of each request; null leaves it out.",
)
@click.option(
    "--concurrency", type=click.IntRange(1, 256), default=4, show_default=True, help="Requests at a time."
)
@click.option(
    "--requests-per-minute", type=click.FloatRange(0, min_open=True), metavar="N", help="Keep to this rate."
)
@click.option(
    "--attempts",
    type=click.IntRange(1),
    default=3,
    show_default=True,
    help="Replies to try for one sentence.",
)
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Ask about N sentences at most.")
@click.option("--again", is_flag=True, help="Also replace an LLM's untouched proposals.")
def pre_annotate(
    folder: Path,
    model: str | None,
    tagger: Path | None,
    llm: str | None,
    base_url: str | None,
    attempts: int,
    limit: int | None,
    again: bool,
    **requests: Any,
) -> None:
    """Propose words and tags for unseen sentences."""
    from hvulao.annotation import proposals
    from hvulao.annotation.project import Project
    from hvulao.cli.annotate_reports import sentences

    if bool(llm) != bool(base_url) or (limit and not llm):
        raise click.UsageError("an LLM needs both --llm and --base-url; no endpoint is assumed")
    with Project(folder) as project:
        proposer = proposals.load_proposer(project, model, tagger)
        if not (llm and base_url):
            replacing = ("model", "llm", "fallback") if again else ("model",) if model or tagger else ()
            click.echo(f"proposed {sentences(proposals.pre_annotate(project, proposer, replacing))}")
            return
        from hvulao.annotation.endpoint import Endpoint
        from hvulao.annotation.llm import pre_annotate_with_llm

        endpoint = Endpoint(llm, base_url, **requests)
        counts = pre_annotate_with_llm(
            project, endpoint, proposer, attempts=attempts, limit=limit, again=again
        )
    click.echo(
        f"proposed {sentences(counts['llm'] + counts['fallback'])} in {counts['requests']:,} requests: "
        f"{counts['llm']:,} by the LLM, {counts['fallback']:,} by the segmenter because no reply fitted"
    )


@command.command()
@project_argument
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--url", help="The address that people open, such as that of an HTTPS proxy.")
def serve(folder: Path, port: int, host: str, url: str | None) -> None:
    """Serve the review page, and print the first private link."""
    from hvulao.annotation import people, serving
    from hvulao.annotation.project import Project

    with Project(folder) as project, serving.listen(host, port) as listener:
        address = serving.publish_address(project, listener, url)
        person, key = people.first_link(project)
        log.info(
            "serving until Ctrl-C; add a person with: hvulao annotate invite %s NAME",
            shlex.quote(str(folder)),
        )
        log.info("the private link of %s:", person.name)
        click.echo(people.link(address, key))
        with suppress(KeyboardInterrupt):
            serving.serve(project, listener, address)


@command.command()
@project_argument
@click.argument("name")
@click.option("--role", type=click.Choice(["annotator", "adjudicator"]), help="[default: annotator]")
@click.option("--revoke", is_flag=True, help="End this person's links, and make no new one.")
def invite(folder: Path, name: str, role: Any, revoke: bool) -> None:
    """Print a private link for NAME, in place of any earlier one."""
    from hvulao.annotation import people
    from hvulao.annotation.project import Project

    with Project(folder) as project:
        if revoke:
            people.revoke(project, name)
            return
        person, key = people.invite(project, name, role)
        log.info("the private link of %s, %s:", person.name, person.role)
        click.echo(people.link(people.last_address(project), key))


@command.command()
@project_argument
@click.option("--corpus", type=PATH, metavar="RELEASE", help="Learn from this release's train split as well.")
@click.option("--force", is_flag=True, help="Use the new models without a trial.")
def retrain(folder: Path, corpus: Path | None, force: bool) -> None:
    """Learn from accepted sentences, and refresh the proposals."""
    from hvulao.annotation import bootstrapping
    from hvulao.annotation.project import Project
    from hvulao.cli.annotate_reports import retraining_report
    from hvulao.corpus.loading import load_corpus
    from hvulao.corpus.locate import find_release

    with Project(folder) as project:
        extra = load_corpus(find_release(corpus), project.tagset).split("train") if corpus else []
        click.echo(retraining_report(bootstrapping.retrain(project, extra, force=force), bool(corpus)))


@command.command()
@project_argument
@format_option("text", "json")
def status(folder: Path, output_format: str) -> None:
    """Show progress, agreement and edits over time."""
    from hvulao.annotation import progress
    from hvulao.annotation.project import Project
    from hvulao.cli.annotate_reports import status_report

    with Project(folder) as project:
        found = progress.status(project)
    click.echo(json.dumps(found, indent=2) if output_format == "json" else status_report(found))


@command.command()
@project_argument
@click.option("-o", "--output", type=PATH, required=True, metavar="DIR")
@click.option(
    "--include",
    type=click.Choice(["awaiting", "release"]),
    multiple=True,
    help="Also those with one of their two readings, or those from a release that nobody has reviewed.",
)
def export(folder: Path, output: Path, include: tuple[str, ...]) -> None:
    """Write the accepted sentences as a release, with provenance."""
    from hvulao.annotation import exporting
    from hvulao.annotation.project import Project
    from hvulao.cli.annotate_reports import sentences
    from hvulao.files.escaping import visible

    with Project(folder) as project:
        sizes = exporting.export(project, output, include)
    click.echo(
        visible(
            f"wrote {output}: " + ", ".join(f"{sentences(size)} in {name}" for name, size in sizes.items())
        )
    )
