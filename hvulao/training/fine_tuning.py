"""The three recipes that fine-tune a transformer."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch
from accelerate import Accelerator
from safetensors import SafetensorError

from hvulao.corpus.models import Sentence
from hvulao.errors import InputError
from hvulao.evaluation.scoring import evaluate
from hvulao.models.decoding import Decoder
from hvulao.models.linear import LinearSegmenter
from hvulao.models.manifest import write_manifest
from hvulao.models.neural import LINEAR_FOLDER, NeuralSegmenter, NeuralTagger, Predictor
from hvulao.models.neural_files import open_transformer, quietly
from hvulao.models.neural_networks import HEAD_WIDTH, WORD_LABELS, CharacterNetwork, PieceNetwork
from hvulao.models.neural_words import Tallies, WordNetwork
from hvulao.models.pos import PosTagger
from hvulao.training.devices import attention_on, device_name
from hvulao.training.examples import Example, Labelled, examples, tag_labels, word_labels
from hvulao.training.linear import train_linear
from hvulao.training.loop import fit
from hvulao.training.pos import train_pos
from hvulao.training.settings import Data, FineTuning, Trained

logger = logging.getLogger(__name__)

# The linear model's margins are on no fixed scale, so its weight is sought over a wide range.
_LINEAR_WEIGHTS = (0.0, *(2.0**power for power in range(-8, 4)))


@dataclass(frozen=True)
class Job:
    data: Data
    settings: FineTuning
    seed: int
    accelerator: Accelerator
    checkpoint: Path


def subword_segmenter(job: Job) -> Trained:
    predictor, record = _fine_tune(job, PieceNetwork, WORD_LABELS, word_labels)
    segmenter = NeuralSegmenter(predictor, Decoder())

    def without_rules(lines: Iterable[str]) -> list[list[str]]:
        """As the authors decode: a word starts at each `B-WORD` and after each space, and nowhere else."""
        lines, results = list(lines), []
        for line, scores in zip(lines, segmenter.gap_scores_many(lines), strict=True):
            cuts = [0, *(scores > 0).nonzero()[0].tolist(), len(line)]
            results.append([word for start, end in pairwise(cuts) for word in line[start:end].split()])
        return results

    rivals = {"authors' decoding": without_rules}
    return Trained(segmenter, _saver(predictor, "subword-segmenter"), rivals, record)


def character_segmenter(job: Job) -> Trained:
    predictor, record = _fine_tune(job, CharacterNetwork, tuple(map(str, range(HEAD_WIDTH))), word_labels)
    alone = NeuralSegmenter(predictor, Decoder())
    linear = train_linear(job.data.training, seed=job.seed)
    texts, gold = [s.text for s in job.data.validation], [s.tokens for s in job.data.validation]
    scores = list(zip(texts, alone.gap_scores_many(texts), map(linear.gap_scores, texts), strict=True))

    def f1(weight: float) -> float:
        return evaluate(gold, [alone.decoder.tokens(text, a + weight * b) for text, a, b in scores]).word.f1

    weight = _best_weight("F1", f1)
    rivals = {"network alone": alone.segment_many, "linear alone": linear.segment_many}
    save = _saver(predictor, "char-segmenter", linear, linear_weight=weight)
    return Trained(replace(alone, linear=linear, linear_weight=weight), save, rivals, record)


def tagger(job: Job) -> Trained:
    linear = train_pos(job.data.training, seed=job.seed)
    tags = linear.tagset
    build = partial(WordNetwork, tallies=_tallies(job.data.training, tags))
    predictor, record = _fine_tune(job, build, tags, partial(tag_labels, tags=tags))
    sentences = [sentence.tokens for sentence in job.data.validation]
    gold = np.array([tag for sentence in job.data.validation for tag in sentence.pos_tags or ()])
    own = np.concatenate(NeuralTagger(predictor).tag_scores_many(sentences))
    linears = np.concatenate(list(map(linear.tag_scores, sentences)))

    def accuracy(weight: float) -> float:
        return float(np.mean(np.take(tags, (own + weight * linears).argmax(-1)) == gold))

    weight = _best_weight("accuracy", accuracy)
    if job.data.test is not job.data.validation:
        # Nothing is left to choose, so the parts that are quick to remake also get the validation sentences.
        usable = [s for s in (*job.data.training, *job.data.validation) if set(s.pos_tags or ()) <= set(tags)]
        linear = train_pos(usable, seed=job.seed)
        cast(WordNetwork, predictor.network).tallies = _tallies(usable, tags)
    save = _saver(predictor, "word-tagger", linear, linear_weight=weight)
    return Trained(NeuralTagger(predictor, linear, weight), save, record=record)


def _tallies(sentences: Iterable[Sentence], tags: tuple[str, ...]) -> Tallies:
    tagged = (pair for s in sentences for pair in zip(s.tokens, s.pos_tags or (), strict=True))
    return Tallies.of(((word, tags.index(tag)) for word, tag in tagged), len(tags))


def _best_weight(measure: str, score: Callable[[float], float]) -> float:
    """The weight of the linear model's scores beside the network's that does best on validation."""
    scores = {weight: score(weight) for weight in _LINEAR_WEIGHTS}
    best = max(scores, key=scores.__getitem__)
    message = "validation %s %.4f alone, %.4f with the linear model at weight %g"
    logger.info(message, measure, scores[0], scores[best], best)
    return best


def open_base_model(
    settings: FineTuning, labels: tuple[str, ...] = WORD_LABELS, device: str = "cpu"
) -> tuple[Any, Any]:
    return open_transformer(
        settings.base_model,
        "check the name and the network, or give --base-model a folder with the model in safetensors",
        labels=labels,
        layers=settings.layers,
        attention=attention_on(device),
    )


def _fine_tune(
    job: Job,
    build: Callable[[Any], PieceNetwork],
    labels: tuple[str, ...],
    label: Callable[[Sentence], Labelled],
) -> tuple[Predictor, dict[str, Any]]:
    accelerator, settings = job.accelerator, job.settings
    torch.manual_seed(job.seed)
    transformer, tokenizer = open_base_model(settings, labels, accelerator.device.type)
    network = build(transformer)
    training, validation = (
        examples(network, tokenizer, list(map(label, sentences)))
        for sentences in (job.data.training, job.data.validation)
    )
    training = [Example(network.as_if_new(*example), example.labels) for example in training]
    device, precision = device_name(accelerator), accelerator.mixed_precision.replace("no", "fp32")
    logger.info("fine-tuning %s on %s in %s", settings.base_model, device, precision)
    progress = fit(
        network,
        training,
        validation,
        settings,
        seed=job.seed,
        accelerator=accelerator,
        checkpoint=job.checkpoint,
    )
    record = {
        "device": device,
        "precision": precision,
        "processes": accelerator.num_processes,
        "fine_tuning": asdict(progress) | {"best_epoch": progress.best_epoch(settings.best_by)},
    }
    return Predictor(network, tokenizer), record


def _saver(
    predictor: Predictor, kind: str, linear: LinearSegmenter | PosTagger | None = None, **details: object
) -> Callable[..., None]:
    def save(folder: Path, **provenance: object) -> None:
        try:
            with quietly():
                predictor.network.save(folder)
                predictor.tokenizer.save_pretrained(folder)
        except SafetensorError as error:
            raise InputError(f"the model cannot be written ({error}); free some disk and run again") from None
        if linear:
            (folder / LINEAR_FOLDER).mkdir()
            linear.save(folder / LINEAR_FOLDER, **provenance)
        write_manifest(folder, kind, **details, **provenance)

    return save
