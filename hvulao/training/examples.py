"""Sentences as labelled windows, and windows as batches."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hvulao.corpus.models import Sentence
from hvulao.models.neural_networks import BEGIN, INSIDE, OUTSIDE, Inputs, PieceNetwork
from hvulao.models.neural_windows import Integers, windows

IGNORED = -100
"""The label that PyTorch leaves out of the loss."""


class Labelled(NamedTuple):
    text: str
    labels: Integers
    """One for each character, then one that `NOWHERE`, being -1, picks for the outputs about none."""


class Example(NamedTuple):
    inputs: Inputs
    labels: Integers


def word_labels(sentence: Sentence) -> Labelled:
    labels = np.array([IGNORED if character == " " else INSIDE for character in sentence.text] + [OUTSIDE])
    labels[[start for start, _ in sentence.spans]] = BEGIN
    return Labelled(sentence.text, labels)


def tag_labels(sentence: Sentence, tags: Sequence[str]) -> Labelled:
    """Each word's tag, on its first character, unless it is not among `tags`."""
    labels = np.full(len(sentence.segmented) + 1, IGNORED)
    start = 0
    for token, tag in zip(sentence.tokens, sentence.pos_tags or (), strict=True):
        labels[start] = tags.index(tag) if tag in tags else IGNORED
        start += len(token) + 1
    return Labelled(sentence.segmented, labels)


def examples(network: PieceNetwork, tokenizer: Any, sentences: Sequence[Labelled]) -> list[Example]:
    found = windows(tokenizer, [sentence.text for sentence in sentences], network.window)
    return [
        Example(inputs := network.inputs(text, window), labels[inputs.offsets])
        for (text, labels), parts in zip(sentences, found, strict=True)
        for window in parts
    ]


def batches(pool: Sequence[Example], size: int, random: np.random.Generator) -> list[list[Example]]:
    """Batches in random order, each of examples of one length or nearly, so that little is padding."""
    lengths = np.array([example.inputs.length for example in pool])
    order = np.lexsort((random.random(len(pool)), lengths))
    starts = random.permutation(np.arange(0, len(pool), size))
    return [[pool[i] for i in order[start : start + size]] for start in starts]
