"""The comparison of segmenters as tables, with the paper's own figures set apart as a quotation."""

from collections.abc import Callable, Iterator

from hvulao.evaluation.protocols import PROTOCOLS, Protocol
from hvulao.evaluation.results import Result
from hvulao.evaluation.tables import Rows, figure, interval, markdown_table, text_table
from hvulao.files.escaping import markdown, visible

QUOTED_FROM = "Table 5 of Nguyen-Tien et al. (2025), on the HVULao test split"
QUOTED = {
    "CRF++": (0.15, 0.04, 0.06),
    "LaoNLP": (0.71, 0.71, 0.71),
    "Flores-101 SentencePiece": (0.56, 0.45, 0.50),
    "Thai SentencePiece": (0.34, 0.10, 0.15),
    "mBERT": (0.33, 0.11, 0.16),
    "XLM-R base": (0.76, 0.74, 0.75),
}


def with_quotation(comparison: Result) -> Result:
    """The JSON output."""
    systems = {
        name: dict(zip(("precision", "recall", "f1"), row, strict=True)) for name, row in QUOTED.items()
    }
    return Result(comparison, quoted={"source": QUOTED_FROM, "systems": systems})


def as_text(comparison: Result) -> str:
    return _document(comparison, visible, text_table, "\n")


def as_markdown(comparison: Result) -> str:
    return _document(comparison, markdown, markdown_table, "\n\n")


def _document(
    comparison: Result, escape: Callable[[str], str], table: Callable[[Rows], str], gap: str
) -> str:
    sections = [escape(title) + gap + table(rows) for title, rows in _tables(comparison) if len(rows) > 1]
    notes = [f"{row.name}: not run, because {row.absent}" for row in comparison.systems if row.absent]
    if versions := [row.version for row in comparison.systems if row.version]:
        notes.append(f"Peers: {', '.join(versions)}")
    return "\n\n".join([*sections, gap.join(map(escape, [*notes, *comparison.signatures.values()]))])


def _tables(comparison: Result) -> Iterator[tuple[str, Rows]]:
    data = f"{comparison.sentences:,} sentences" + (
        f" in {comparison.folds} folds" if comparison.folds else ""
    )
    for protocol in PROTOCOLS.values():
        title = f"Protocol {protocol.name} (input {protocol.column}, score {protocol.metric}), {data}"
        yield title, _scores(comparison.systems, protocol)
    if scored := [row for row in comparison.systems if row.phenomena]:
        rows = [
            [name, f"{first.gold:,}", *(figure(row.phenomena[name].recall) for row in scored)]
            for name, first in scored[0].phenomena.items()
        ]
        header = ["Phenomenon", "Gold words", *(row.name for row in scored)]
        yield "Recall by phenomenon, protocol strict", [header, *rows]
    quoted = [[name, *(f"{value:.2f}" for value in row)] for name, row in QUOTED.items()]
    yield f"Quoted, not measured here: {QUOTED_FROM}", [["System", "Precision", "Recall", "F1"], *quoted]


def _scores(systems: list[Result], protocol: Protocol) -> Rows:
    rows = [["System", "Precision", "Recall", "F1", "95% interval", "Difference", "p", "Sentences/s"]]
    for system in systems:
        if score := system[protocol.name]:
            test, speed = score.get("paired_test", {}), system.sentences_per_second
            figures = [*map(figure, (score.precision, score.recall, score.f1)), interval(score.interval)]
            paired = [figure(test.get("difference"), "+"), figure(test.get("p_value"))]
            rows.append([system.name, *figures, *paired, f"{speed:,.0f}" if speed else "-"])
        elif system.absent:
            rows.append([f"{system.name} (not run)", *"-" * 7])
    return rows
