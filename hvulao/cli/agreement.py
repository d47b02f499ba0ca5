import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hvulao.cli.options import PATH, format_option
from hvulao.files.escaping import delimited, visible

if TYPE_CHECKING:
    from hvulao.audit.agreement import Agreement

SHOWN = 20


@click.command()
@click.argument("files", metavar="F F...", nargs=-1, required=True, type=PATH)
@click.option(
    "--all", "everything", is_flag=True, help=f"List every disagreement, not the {SHOWN} commonest."
)
@format_option("text", "json", "tsv")
def command(files: tuple[Path, ...], everything: bool, output_format: str) -> None:
    """Measure how far two or more annotations of the same sentences agree.

    Each file holds segmented lines, or tagged words as JSON, CoNLL-U or two columns.
    """
    from hvulao.audit.agreement import agreement
    from hvulao.audit.annotation_files import release_of_file
    from hvulao.corpus.loading import load_corpus

    corpora = {}
    for number, path in enumerate(files, 1):
        name = f"{path} ({number})" if str(path) in corpora else str(path)
        corpora[name] = load_corpus(release_of_file(path), tagset=None)
    result = agreement({name: corpus.split("data") for name, corpus in corpora.items()})
    # Blank lines give no sentences, so a sentence's position is not always its number in the file.
    first = corpora[str(files[0])]
    for item in result.disagreements:
        item["sentence"] = first.places[first.split("data")[item.sentence - 1].id].sentence
    if output_format == "json":
        click.echo(json.dumps(result, ensure_ascii=False, indent=1))
    elif output_format == "tsv":
        rows = [(item.sentence, item.token, item.kind, *item.readings) for item in result.disagreements]
        click.echo(delimited([("sentence", "token", "kind", *result.annotations), *rows]), nl=False)
    else:
        click.echo("\n".join(map(visible, [*_scores(result), *_disagreements(result, everything)])))


def _figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.4f}"


def _scores(result: "Agreement") -> Iterator[str]:
    yield from (f"{number}: {name}" for number, name in enumerate(result.annotations, 1))
    yield ""
    mean = "  mean over the pairs" * (len(result.pairs) > 1)
    yield f"sentences       {result.sentences:,}"
    yield f"word F1         {_figure(result.word_f1)}{mean}"
    yield f"boundary F1     {_figure(result.boundary_f1)}{mean}"
    yield f"boundary kappa  {_figure(result.boundary_kappa)}  {result.kappa}, over {result.gaps:,} gaps between characters"
    if result.tagged_words:
        yield f"tag kappa       {_figure(result.tag_kappa)}  {result.kappa}, over {result.tagged_words:,} words cut alike"
        yield f"tags agreed     {_figure(result.tag_agreement)}"
    if result.differing_sentences:
        yield f"Sentences whose characters differ count for F1 and not for kappa: {result.differing_sentences:,}."
    if len(result.pairs) > 1:
        keys = ["word_f1", "boundary_f1", "boundary_kappa", *["tag_kappa"] * bool(result.tagged_words)]
        yield ""
        yield "pair " + "".join(f"{key.replace('_', ' ').replace('f1', 'F1'):>16}" for key in keys)
        for scores in result.pairs:
            label = "-".join(str(result.annotations.index(name) + 1) for name in scores.annotations)
            yield f"{label:5}" + "".join(f"{_figure(scores[key]):>16}" for key in keys)


def _disagreements(result: "Agreement", everything: bool) -> Iterator[str]:
    places = defaultdict(list)
    for item in result.disagreements:
        places[" | ".join(item.readings)].append(f"{item.sentence}:{item.token}")
    yield ""
    yield f"disagreements   {len(result.disagreements):,}" + "  commonest first, at sentence:token" * bool(
        places
    )
    for readings, at in sorted(places.items(), key=lambda item: -len(item[1]))[
        : None if everything else SHOWN
    ]:
        yield f"{len(at):>6,}×  {readings}  at {', '.join(at if everything or len(at) < 4 else [*at[:3], '…'])}"
    if len(places) > SHOWN and not everything:
        yield f"and {len(places) - SHOWN:,} more; --all lists them"
