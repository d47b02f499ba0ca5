"""The comparison of segmenters: the paper's Table 5, measured anew under both protocols."""

import logging
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hvulao.corpus.loading import Corpus
from hvulao.corpus.models import Sentence
from hvulao.corpus.splits import without
from hvulao.errors import InputError
from hvulao.evaluation.files import naming, read_annotation
from hvulao.evaluation.matching import Match
from hvulao.evaluation.pairing import bare, pair
from hvulao.evaluation.phenomena import Phenomena
from hvulao.evaluation.protocols import PAPER, PROTOCOLS, STRICT
from hvulao.evaluation.resampling import paired_difference, score_with_interval
from hvulao.evaluation.results import Recall, Result
from hvulao.evaluation.scoring import counts, signature
from hvulao.files.collector import collector_paused
from hvulao.files.reading import Source
from hvulao.files.records import recorded_folder
from hvulao.files.writing import write_text
from hvulao.lao.normalisation import content_key
from hvulao.models import baselines
from hvulao.models.baselines.peers import NotInstalledError
from hvulao.models.head_start import HEAD_START
from hvulao.models.loading import load_segmenter
from hvulao.models.protocols import Segmenter
from hvulao.training.folds import cross_validation

log = logging.getLogger(__name__)

OURS = "linear"
SYSTEMS = (OURS, *baselines.TRAINED, *baselines.PEERS)
_WARM_UP = "ລາຄາ1,680ກີບ name@example.la"
"""Has patterns, so that the code for them is loaded before the clock starts."""

Round = tuple[list[Sentence], list[Sentence]]
"""The sentences to learn from, and those to segment."""


@dataclass
class _Entrant:
    name: str
    build: Callable[[list[Sentence]], Segmenter] | None = None
    version: str | None = None
    absent: str | None = None
    seconds: float = 0.0
    matches: dict[str, list[Match]] = field(default_factory=dict)


def scored_sentences(corpus: Corpus) -> list[Sentence]:
    """The test split, or the only split unless that is for training."""
    names = list(corpus.splits)
    if "test" not in names and (len(names) > 1 or names == ["train"]):
        raise InputError(
            f"the release has no test split, only {', '.join(names)}; add one, or use --folds 10"
        )
    return corpus.splits["test" if "test" in names else names[0]]


def write_inputs(corpus: Corpus, folder: Path, sources: Sequence[Source]) -> None:
    """Each protocol's input and the gold, one line for each test sentence."""
    sentences = scored_sentences(corpus)
    files = {f"{name}.txt": protocol.inputs(sentences) for name, protocol in PROTOCOLS.items()}
    files["gold.txt"] = [sentence.segmented for sentence in sentences]
    with recorded_folder(folder, "benchmark", sources) as new:
        for name, lines in files.items():
            write_text(new / name, "".join(f"{line}\n" for line in lines))


def compare_systems(
    corpus: Corpus,
    *,
    systems: Sequence[str] = SYSTEMS,
    models: Sequence[str] = (),
    predictions: Sequence[Path] = (),
    folds: int | None = None,
) -> Result:
    """Score each system on the test split, or by cross-validation over all the splits together.

    Each is tested for a difference from the first one that could run.
    """
    if folds and (models or predictions):
        raise InputError("a finished model or its predictions cannot be cross-validated; leave out --folds")
    rounds = _rounds(corpus, folds)
    sentences = [sentence for _, held_out in rounds for sentence in held_out]
    entrants = [_system(name, retrain=bool(folds), can_train=bool(rounds[0][0])) for name in systems]
    entrants += [_ready(name, load_segmenter(name)) for name in models]
    entrants += [_from_file(path, sentences) for path in predictions]
    for number, (train, held_out) in enumerate(rounds, 1):
        if folds:
            log.info("fold %d of %d", number, folds)
        for entrant in entrants:
            if entrant.build:
                _run(entrant, entrant.build(train), held_out)
    return _summary(entrants, rounds, sentences)


def _rounds(corpus: Corpus, folds: int | None) -> list[Round]:
    if not folds:
        test = scored_sentences(corpus)
        return [(without(corpus.splits.get("train", ()), test), test)]
    rounds = list(cross_validation([s for split in corpus.splits.values() for s in split], folds))
    if not all(held_out for _, held_out in rounds):
        raise InputError(f"there are fewer different sentences than {folds} folds; ask for fewer folds")
    return rounds


def _ready(name: str, segmenter: Segmenter) -> _Entrant:
    return _Entrant(name, lambda _: segmenter, getattr(segmenter, "version", None))


def _system(name: str, *, retrain: bool, can_train: bool) -> _Entrant:
    if name not in SYSTEMS:
        raise InputError(f"no system is called {name}; choose from {', '.join(SYSTEMS)}, or use --model")
    if name == OURS and retrain:
        from hvulao.training.linear import train_linear

        return _Entrant(name, train_linear)
    if name in baselines.TRAINED:
        if not can_train:
            return _Entrant(name, absent="there is no train split to learn from; add one, or use --folds 10")
        return _Entrant(name, baselines.TRAINED[name])
    try:
        return _ready(name, load_segmenter() if name == OURS else baselines.PEERS[name]())
    except NotInstalledError as error:
        return _Entrant(name, absent=str(error))


def _from_file(path: Path, sentences: list[Sentence]) -> _Entrant:
    """Predictions count only under the protocol whose input they spell, since `text` is the easier one."""
    with naming("the test sentences", path):
        matches = pair(
            [sentence.tokens for sentence in sentences], read_annotation(path, len(sentences)).words
        )
    spelt = [content_key("".join(m.predicted)) for m in matches]
    agreeing = {
        name: sum(
            key == content_key(bare(line)) for key, line in zip(spelt, p.inputs(sentences), strict=True)
        )
        for name, p in PROTOCOLS.items()
    }
    return _Entrant(
        str(path), matches={n: matches for n in PROTOCOLS if agreeing[n] == max(agreeing.values())}
    )


@collector_paused()
def _run(entrant: _Entrant, segmenter: Segmenter, sentences: list[Sentence]) -> None:
    """Only the first pass is timed: a later one finds what these same lines need in the processor's cache."""
    HEAD_START.expect(math.inf)
    segmenter.segment_many([_WARM_UP])
    for protocol in (PAPER, STRICT):
        lines = protocol.inputs(sentences)
        start = time.process_time()
        predicted = segmenter.segment_many(lines)
        if protocol is PAPER:
            entrant.seconds += time.process_time() - start
        entrant.matches.setdefault(protocol.name, []).extend(pair([s.tokens for s in sentences], predicted))


def _summary(entrants: list[_Entrant], rounds: list[Round], sentences: list[Sentence]) -> Result:
    phenomena = [
        Phenomena([s.tokens for s in held_out], [s.tokens for s in train] or None)
        for train, held_out in rounds
    ]
    rows, signatures = [], {}
    for entrant in entrants:
        row = Result(name=entrant.name, version=entrant.version, absent=entrant.absent)
        row["sentences_per_second"] = len(sentences) / entrant.seconds if entrant.seconds else None
        strict = entrant.matches.get(STRICT.name)
        row["phenomena"] = dict(_recall_over_rounds(phenomena, rounds, strict)) if strict else None
        rows.append(Result(row, **dict.fromkeys(PROTOCOLS)))
    for name, protocol in PROTOCOLS.items():
        scored = [(row, e.matches[name]) for row, e in zip(rows, entrants, strict=True) if name in e.matches]
        tallies = [counts(matches, protocol.metric) for _, matches in scored]
        for number, (row, matches) in enumerate(scored):
            row[name] = score_with_interval(tallies[number])
            if number:
                test = paired_difference(tallies[number], tallies[0])
                row[name]["paired_test"] = Result(test, against=scored[0][0]["name"])
            else:
                signatures[name] = signature(matches, name, protocol.metric)
    folds = len(rounds) if len(rounds) > 1 else None
    return Result(sentences=len(sentences), folds=folds, systems=rows, signatures=signatures)


def _recall_over_rounds(
    phenomena: list[Phenomena], rounds: list[Round], matches: list[Match]
) -> Iterator[tuple[str, Recall]]:
    recalls, start = [], 0
    for kinds, (_, held_out) in zip(phenomena, rounds, strict=True):
        recalls.append(kinds.recall(matches[start : start + len(held_out)]))
        start += len(held_out)
    for name in recalls[0]:
        yield name, Recall.of(sum(r[name].correct for r in recalls), sum(r[name].gold for r in recalls))
