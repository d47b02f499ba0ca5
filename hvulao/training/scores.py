"""Scoring a trained model on a run's test sentences."""

from collections.abc import Iterable
from typing import Any, cast

from hvulao.corpus.layer_formats import tagged_json
from hvulao.evaluation.protocols import PAPER, STRICT
from hvulao.evaluation.scoring import compare, evaluate
from hvulao.models.protocols import Segmenter, Tagger
from hvulao.training.settings import Data, Trained


def score(trained: Trained, data: Data, tags: bool) -> tuple[dict[str, Any], dict[str, str]]:
    """The content of `scores.json`, and the files of predictions by name."""
    gold, train = [s.tokens for s in data.test], [s.tokens for s in data.training]
    scores: dict[str, Any] = {"split": data.test_name, "sentences": len(gold), "tokens": sum(map(len, gold))}
    if tags:
        predicted = cast(Tagger, trained.model).tag_many(gold)
        gold_tags = [sentence.pos_tags or () for sentence in data.test]
        scores["tagging"] = evaluate(gold, gold, train=train, gold_tags=gold_tags, predicted_tags=predicted)
        pairs = (zip(*sentence, strict=True) for sentence in zip(gold, predicted, strict=True))
        return scores, {"predictions.json": "".join(tagged_json(pairs))}
    # Most sentences are the same line under both protocols.
    lines = list(dict.fromkeys(PAPER.inputs(data.test) + STRICT.inputs(data.test)))
    tokens = dict(zip(lines, cast(Segmenter, trained.model).segment_many(lines), strict=True))
    outputs = {p.name: [tokens[line] for line in p.inputs(data.test)] for p in (PAPER, STRICT)}
    scores |= {name: evaluate(gold, output, protocol=name, train=train) for name, output in outputs.items()}
    scores["rivals"] = {}
    for name, segment_many in trained.rivals.items():
        theirs = segment_many(PAPER.inputs(data.test))
        scores["rivals"][name] = {
            "word_set": evaluate(gold, theirs, protocol=PAPER.name).word_set,
            "lead": compare(gold, outputs[PAPER.name], theirs, protocol=PAPER.name),
        }
    return scores, {
        "predictions.txt": _lines(outputs[PAPER.name]),
        "predictions-strict.txt": _lines(outputs[STRICT.name]),
    }


def _lines(sentences: Iterable[list[str]]) -> str:
    return "".join(" ".join(tokens) + "\n" for tokens in sentences)
