"""An evaluation as text."""

from collections.abc import Iterator

from hvulao.evaluation.mistakes import COMMONEST
from hvulao.evaluation.results import Evaluation, Result, Score
from hvulao.evaluation.tables import figure, interval, text_table


def as_text(result: Evaluation) -> str:
    sections = [*(_tagging(result) if "tags" in result else ())]
    # Taggers are usually given the gold words, and then there is no segmentation to report.
    if not sections or result.word.f1 < 1:
        sections += _segmentation(result)
    if test := result.get("paired_test"):
        sections.append(
            f"Difference in {test.score} from the other system: {figure(test.difference, '+')} "
            f"(95% interval {interval(test.interval, '+')}, p = {test.p_value:.3f})"
        )
    return "\n\n".join([*sections, result.signature])


def _scores(score: Score) -> list[str]:
    return [figure(score.precision), figure(score.recall), figure(score.f1)]


def _segmentation(result: Evaluation) -> Iterator[str]:
    rows = [
        [name, *_scores(result[name]), interval(result[name].get("interval"))]
        for name in ("word", "boundary", "type", "word_set")
    ]
    yield text_table([["Score", "Precision", "Recall", "F1", "95% interval of F1"], *rows])
    if result.differing_sentences:
        yield (
            f"In {result.differing_sentences:,} of {result.sentences:,} sentences the prediction has other "
            "characters than the gold. They were aligned and counted."
        )
    rows = [[name, f"{found.gold:,}", figure(found.recall)] for name, found in result.phenomena.items()]
    yield text_table([["Phenomenon", "Gold words", "Recall"], *rows])
    errors = result.errors
    for key, title in (
        ("over_segmentation", "Over-segmentation (boundaries inside a gold word)"),
        ("under_segmentation", "Under-segmentation (gold boundaries missed)"),
    ):
        kind = errors[key]
        share = (
            f", {kind.rate:.1%} of the gold's {errors.gold_boundaries:,} inner boundaries"
            if kind.rate
            else ""
        )
        yield f"{title}: {kind.count:,}{share}{_cases(kind.commonest)}"
    for key, title in (("crossing", "Both at once"), ("other_characters", "Other characters")):
        if errors[key]:
            yield f"{title}{_cases(errors[key])}"


def _cases(cases: list[Result]) -> str:
    rows = [[_shortened(case.gold), _shortened(case.predicted), f"{case.count:,}"] for case in cases]
    return "\n" + text_table([["Gold", "Predicted", "Count"], *rows], left=2) if rows else ""


def _shortened(text: str) -> str:
    return text if len(text) <= 48 else f"{text[:47]}…"


def _tagging(result: Evaluation) -> Iterator[str]:
    yield (
        f"Tag accuracy: {result.tag_accuracy:.4f} of {result.word.gold:,} gold words "
        f"(95% interval {interval(result.tag_interval)})"
    )
    rows = [[tag, f"{score.gold:,}", *_scores(score)] for tag, score in result.tags.items()]
    yield text_table([["Tag", "Gold words", "Precision", "Recall", "F1"], *rows])
    if result.confusions:
        yield f"Commonest confusions{_cases(result.confusions[:COMMONEST])}"
