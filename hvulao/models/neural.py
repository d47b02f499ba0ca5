"""Segmenting and tagging with a fine-tuned transformer."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file

from hvulao.corpus.entries import clean_word
from hvulao.errors import InputError
from hvulao.lao.normalisation import ZERO_WIDTH
from hvulao.models.decoding import Decoder
from hvulao.models.linear import LinearSegmenter
from hvulao.models.linear import load as load_linear
from hvulao.models.manifest import read_manifest
from hvulao.models.neural_files import open_transformer, within_gpu_memory
from hvulao.models.neural_networks import BEGIN, HEAD_FILE, INSIDE, CharacterNetwork, Inputs, PieceNetwork
from hvulao.models.neural_windows import windows
from hvulao.models.neural_words import TALLIES_FILE, Tallies, WordNetwork
from hvulao.models.pos import PosTagger
from hvulao.models.pos import load as load_pos
from hvulao.models.protocols import Span, checked_line, checked_lines, checked_tokens

Floats = NDArray[np.float32]
Item = TypeVar("Item")

LINEAR_FOLDER = "linear"

_LINES_AT_ONCE = 2048
_PIECES_AT_ONCE = 1024
_OUTPUTS_AT_ONCE = 16384
_UNSEEN = re.compile(rf"[{ZERO_WIDTH}]|(?<!\S)\s")
_SPACE = re.compile(r"\s")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ON_CPU = "hide it by setting CUDA_VISIBLE_DEVICES to nothing"
_REMEDY = "copy the run's folder whole, or train it again"


@dataclass(frozen=True)
class Predictor:
    network: PieceNetwork
    tokenizer: Any

    @torch.inference_mode()
    @within_gpu_memory(_ON_CPU)
    def logits(self, texts: Sequence[str]) -> list[Floats]:
        """For each text, a row for each character: NaN where the network has no output about it."""
        texts = [_SURROGATE.sub("\ufffd", text) for text in texts]
        jobs = [
            (self.network.inputs(texts[number], window), number, window.kept)
            for number, parts in enumerate(windows(self.tokenizer, texts, self.network.window))
            for window in parts
        ]
        results = [np.full((len(text), self.network.outputs), np.nan, np.float32) for text in texts]
        for batch in _batches(jobs):
            outputs = self.network(self.network.collate([inputs for inputs, _, _ in batch])).cpu().numpy()
            for (inputs, number, kept), rows in zip(batch, outputs, strict=True):
                wanted = np.flatnonzero((inputs.offsets >= kept.start) & (inputs.offsets < kept.stop))
                results[number][inputs.offsets[wanted]] = rows[wanted]
        return results


def _batches(jobs: list[tuple[Inputs, int, range]]) -> Iterator[list[tuple[Inputs, int, range]]]:
    batch: list[tuple[Inputs, int, range]] = []
    widest = 0
    for job in sorted(jobs, key=lambda job: job[0].length):
        widest = max(widest, len(job[0].offsets))
        if len(batch) * job[0].length > _PIECES_AT_ONCE or len(batch) * widest > _OUTPUTS_AT_ONCE:
            yield batch
            batch, widest = [], len(job[0].offsets)
        batch.append(job)
    if batch:
        yield batch


def _chunks(items: Iterable[Item]) -> Iterator[list[Item]]:
    stream = iter(items)
    while chunk := list(islice(stream, _LINES_AT_ONCE)):
        yield chunk


@dataclass(frozen=True)
class NeuralSegmenter:
    predictor: Predictor
    decoder: Decoder
    linear: LinearSegmenter | None = None
    linear_weight: float = 0.0

    def gap_scores_many(self, lines: Sequence[str]) -> list[Floats]:
        """For each character of each line, the margin for a word starting there."""
        # The network has seen only text with single plain spaces and no zero-width characters.
        texts = [_SPACE.sub(" ", _UNSEEN.sub("", line)) for line in lines]
        results = []
        for line, logits in zip(lines, self.predictor.logits(texts), strict=True):
            seen = np.ones(len(line), bool)
            seen[[match.start() for match in _UNSEEN.finditer(line)]] = False
            scores = np.full(len(line), -np.inf, np.float32)
            scores[seen] = np.nan_to_num(logits[:, BEGIN] - logits[:, INSIDE], nan=-np.inf)
            if self.linear and self.linear_weight:
                scores += self.linear_weight * self.linear.gap_scores(line)
            results.append(scores)
        return results

    def spans(self, line: str) -> list[Span]:
        return self.decoder.spans(line, self.gap_scores_many([checked_line(line)])[0])

    def segment(self, line: str) -> list[str]:
        return self.segment_many([checked_line(line)])[0]

    def segment_many(self, lines: Iterable[str]) -> list[list[str]]:
        return [
            self.decoder.tokens(line, scores)
            for chunk in _chunks(checked_lines(lines))
            for line, scores in zip(chunk, self.gap_scores_many(chunk), strict=True)
        ]


@dataclass(frozen=True)
class NeuralTagger:
    predictor: Predictor
    linear: PosTagger | None = None
    linear_weight: float = 0.0

    def tag_scores_many(self, sentences: Sequence[Sequence[str]]) -> list[Floats]:
        """For each sentence, a row for each token and a column for each tag."""
        # Each token has to stay one run of characters, so that a piece starts where it does.
        clean = [[clean_word(token) or "_" for token in tokens] for tokens in sentences]
        results = []
        for words, logits in zip(clean, self.predictor.logits(list(map(" ".join, clean))), strict=True):
            scores = logits[list(accumulate((len(word) + 1 for word in words), initial=0))[:-1]]
            if self.linear and self.linear_weight:
                scores += self.linear_weight * self.linear.tag_scores(words)
            results.append(scores)
        return results

    def tag(self, tokens: Sequence[str]) -> list[str]:
        return self.tag_many([tokens])[0]

    def tag_many(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        names = self.predictor.network.transformer.config.id2label
        return [
            [names[best] for best in scores.argmax(-1).tolist()]
            for chunk in _chunks(map(checked_tokens, sentences))
            for scores in self.tag_scores_many(chunk)
        ]


@within_gpu_memory(_ON_CPU)
def _predictor(folder: Path, build: Callable[[Any], PieceNetwork]) -> Predictor:
    transformer, tokenizer = open_transformer(str(folder), _REMEDY)
    network = build(transformer)
    if network.head.state_dict():
        with _intact(folder / HEAD_FILE):
            network.head.load_state_dict(load_file(folder / HEAD_FILE))
    return Predictor(network.to("cuda" if torch.cuda.is_available() else "cpu").eval(), tokenizer)


@contextmanager
def _intact(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, KeyError, ValueError, RuntimeError, SafetensorError):
        raise InputError(f"{path}: missing or damaged; {_REMEDY}") from None


def _linear_weight(folder: Path) -> float:
    if not isinstance(weight := read_manifest(folder).get("linear_weight"), int | float):
        raise InputError(f"{folder}: its manifest gives no linear_weight; {_REMEDY}")
    return weight


def load_subword_segmenter(folder: Path, **rules: Any) -> NeuralSegmenter:
    return NeuralSegmenter(_predictor(folder, PieceNetwork), Decoder(**rules))


def load_character_segmenter(folder: Path, **rules: Any) -> NeuralSegmenter:
    decoder, weight, linear = Decoder(**rules), _linear_weight(folder), load_linear(folder / LINEAR_FOLDER)
    return NeuralSegmenter(_predictor(folder, CharacterNetwork), decoder, linear, weight)


def load_subword_tagger(folder: Path) -> NeuralTagger:
    return NeuralTagger(_predictor(folder, PieceNetwork))


def load_word_tagger(folder: Path) -> NeuralTagger:
    weight, linear = _linear_weight(folder), load_pos(folder / LINEAR_FOLDER)
    with _intact(folder / TALLIES_FILE):
        tallies = Tallies.read(folder, len(linear.tagset))
    return NeuralTagger(_predictor(folder, partial(WordNetwork, tallies=tallies)), linear, weight)
