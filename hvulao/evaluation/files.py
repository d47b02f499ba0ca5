"""Scoring files, segmented or tagged."""

import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from hvulao.corpus.layers import read_layer
from hvulao.errors import DataError
from hvulao.evaluation.results import Evaluation
from hvulao.evaluation.scoring import compare, evaluate
from hvulao.files.collector import collector_paused
from hvulao.files.reading import read_text

log = logging.getLogger(__name__)


class Annotation(NamedTuple):
    words: list[list[str]]
    tags: list[list[str]] | None


@collector_paused()
def read_annotation(path: Path, expected: int = 0) -> Annotation:
    """Segmented lines, or a tagged file in any format. A word that lacks a tag has `_`.

    The blank lines that end a file are empty predictions only where they bring it to `expected` lines.
    """
    layer = read_layer(path, None)
    entries = layer.entries
    if any(any(entry.tags or ()) for entry in entries):
        return Annotation([e.words for e in entries], [[tag or "_" for tag in e.tags or ()] for e in entries])
    words = [list(map(sys.intern, entry.tokens)) for entry in entries]
    is_short = layer.name == "segmented" and len(words) < expected
    if is_short and path.is_file() and read_text(path).count("\n") == expected:
        words += [[] for _ in range(expected - len(words))]
    return Annotation(words, None)


def _training_words(path: Path) -> Sequence[Sequence[str]]:
    """A file's words, or those of a release that the recipes and the comparison learn from."""
    from hvulao.corpus.loading import load_corpus
    from hvulao.corpus.locate import find_release, is_one_file
    from hvulao.corpus.splits import without

    if is_one_file(path):
        return read_annotation(path).words
    corpus = load_corpus(find_release(path), tagset=None)
    return [sentence.tokens for sentence in without(corpus.split("train"), corpus.splits.get("test", ()))]


@contextmanager
def naming(gold: object, predicted: object) -> Iterator[None]:
    """Add both files to the message of a failed comparison."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{predicted} against {gold}: {error}") from None


def evaluate_files(
    gold: Path, predicted: Path, *, protocol: str, train: Path | None = None, against: Path | None = None
) -> Evaluation:
    """Tags are scored when every file has them. `against` is a second system, for the paired test."""
    paths = [gold, predicted, *([against] if against else [])]
    answers = read_annotation(gold)
    words, tags = zip(answers, *(read_annotation(p, len(answers.words)) for p in paths[1:]), strict=True)
    if any(tags) and not all(tags):
        log.info("%s has no tags, so only the segmentation is scored", paths[tags.index(None)])
        tags = (None,) * len(paths)
    seen = _training_words(train) if train else None
    with naming(gold, predicted):
        result = evaluate(
            words[0], words[1], protocol=protocol, train=seen, gold_tags=tags[0], predicted_tags=tags[1]
        )
    if result.differing_sentences and protocol == "strict":
        log.info(
            "the prediction does not spell the gold; if it was made from raw lines, add --protocol paper"
        )
    if against:
        with naming(gold, against):
            result["paired_test"] = compare(
                *words, protocol=protocol, gold_tags=tags[0], first_tags=tags[1], second_tags=tags[2]
            )
    return result
