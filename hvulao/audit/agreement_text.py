"""An agreement as text for a terminal."""

from collections import defaultdict
from collections.abc import Iterator

from hvulao.audit.agreement import Agreement
from hvulao.files.escaping import visible

_PLACES_SHOWN = 3


def as_text(result: Agreement, limit: int | None) -> str:
    """`limit` is how many different disagreements to list."""
    names = [f"{number}: {name}" for number, name in enumerate(result.annotations, 1)]
    blocks = names, _scores(result), _pairs(result), _disagreements(result, limit)
    return "\n\n".join(filter(None, ("\n".join(map(visible, block)) for block in blocks)))


def _figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.4f}"


def _scores(result: Agreement) -> Iterator[str]:
    mean, over = "  mean over the pairs" * (len(result.pairs) > 1), f"{result.kappa}, over"
    yield f"sentences       {result.sentences:,}"
    yield f"word F1         {_figure(result.word_f1)}{mean}"
    yield f"boundary F1     {_figure(result.boundary_f1)}{mean}"
    yield f"boundary kappa  {_figure(result.boundary_kappa)}  {over} {result.gaps:,} gaps between characters"
    if result.tagged_words:
        yield f"tag kappa       {_figure(result.tag_kappa)}  {over} {result.tagged_words:,} words cut alike"
        yield f"tags agreed     {_figure(result.tag_agreement)}"
    if result.differing_sentences:
        yield f"other text      {result.differing_sentences:,}  sentences, counted for F1 and not for kappa"


def _pairs(result: Agreement) -> Iterator[str]:
    if len(result.pairs) > 1:
        keys = ["word_f1", "boundary_f1", "boundary_kappa", *["tag_kappa"] * bool(result.tagged_words)]
        yield "pair " + "".join(f"{key.replace('_', ' ').replace('f1', 'F1'):>16}" for key in keys)
        for scores in result.pairs:
            label = "-".join(str(result.annotations.index(name) + 1) for name in scores.annotations)
            yield f"{label:5}" + "".join(f"{_figure(scores[key]):>16}" for key in keys)


def _disagreements(result: Agreement, limit: int | None) -> Iterator[str]:
    places = defaultdict(list)
    for item in result.disagreements:
        places[" | ".join(item.readings)].append(f"{item.sentence}:{item.token}")
    order = "  commonest first, at sentence:token" * bool(places)
    yield f"disagreements   {len(result.disagreements):,}{order}"
    for readings, at in sorted(places.items(), key=lambda item: -len(item[1]))[:limit]:
        shown = at if limit is None or len(at) <= _PLACES_SHOWN else [*at[:_PLACES_SHOWN], "…"]
        yield f"{len(at):>6,}×  {readings}  at {', '.join(shown)}"
    if limit is not None and len(places) > limit:
        yield f"and {len(places) - limit:,} more; --all lists them"
