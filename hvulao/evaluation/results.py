"""Results. Each is a dict in the shape of the JSON output, and its keys are also attributes."""

from typing import Any


class Result(dict[str, Any]):
    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"no {name!r} in this result, which has: {', '.join(self)}") from None


class Score(Result):
    precision: float
    recall: float
    f1: float
    correct: int
    gold: int
    predicted: int
    interval: list[float]
    """The 95% interval of `f1`, where the score is a sum over sentences."""

    @classmethod
    def of(cls, correct: int, gold: int, predicted: int) -> "Score":
        """Where there is nothing to find and nothing is found, the score is 1."""
        if not gold and not predicted:
            return cls(precision=1.0, recall=1.0, f1=1.0, correct=0, gold=0, predicted=0)
        return cls(
            precision=correct / max(predicted, 1),
            recall=correct / max(gold, 1),
            f1=2 * correct / (gold + predicted),
            correct=correct,
            gold=gold,
            predicted=predicted,
        )


class Recall(Result):
    recall: float | None
    """None where the gold has no case."""
    correct: int
    gold: int

    @classmethod
    def of(cls, correct: int, gold: int) -> "Recall":
        return cls(recall=correct / gold if gold else None, correct=correct, gold=gold)


class Difference(Result):
    """One system's score less another's, on the same sentences."""

    score: str
    difference: float
    interval: list[float]
    p_value: float


class Evaluation(Result):
    word: Score
    boundary: Score
    type: Score
    word_set: Score
    sentences: int
    differing_sentences: int
    """How many predictions have other characters than their gold."""
    errors: Result
    phenomena: dict[str, Recall]
    signature: str
    tag_accuracy: float
    """This and the rest are there only when tags were given."""
    tag_interval: list[float]
    tags: dict[str, Score]
    confusions: list[Result]
