"""The tagging network: a recurrent head over the words, which also knows how each was tagged in training."""

import re
from collections.abc import Iterable, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from torch import Tensor, nn

from hvulao.models.neural_networks import Inputs, PieceNetwork
from hvulao.models.neural_windows import NOWHERE, Integers, Window
from hvulao.models.pos_features import word_key

TALLIES_FILE = "tallies.safetensors"

_WIDTH = 128
_BUCKETS = 2**13
_CLASSIFIER_WEIGHT = 1 / 3
_LAYER = re.compile(r"\blayers?\.(\d+)\.")
_WORD = re.compile(r"(?<!\S)\S+")


def _hash(text: str) -> int:
    return crc32(text.encode())


class Tallies(NamedTuple):
    """How often each word has each tag. The last row, all zeros, is for any other word."""

    words: Integers
    """Sorted hashes."""
    tags: Integers

    @classmethod
    def of(cls, tagged: Iterable[tuple[str, int]], tags: int) -> Self:
        hashes, labels = np.array([(_hash(word_key(word)), tag) for word, tag in tagged]).T
        words, rows = np.unique(hashes, return_inverse=True)
        counts = np.zeros((len(words) + 1, tags), np.int64)
        np.add.at(counts, (rows, labels), 1)
        return cls(np.append(words, 2**32), counts)

    @classmethod
    def read(cls, folder: Path, tags: int) -> Self:
        arrays = load_file(folder / TALLIES_FILE)
        return cls(arrays["words"], arrays["tags"].reshape(len(arrays["words"]), tags))

    def look_up(self, hashes: Integers) -> Integers:
        rows = np.searchsorted(self.words, hashes)
        return self.tags[np.where(self.words[rows] == hashes, rows, -1)]


class WordNetwork(PieceNetwork):
    """Two taggers on one encoder: its own classifier, and a head that reads its frozen lower layers.

    Layers that learn come to know the training words' tags, and a head on them would neglect the tallies.
    """

    def __init__(self, transformer: Any, tallies: Tallies) -> None:
        super().__init__(transformer)
        self.head, self.tallies = _Head(transformer.config.hidden_size, self.outputs), tallies
        self.frozen = 2 * transformer.config.num_hidden_layers // 3
        encoder = transformer.base_model
        encoder.embeddings.requires_grad_(False)
        for name, weight in encoder.named_parameters():
            if (layer := _LAYER.search(name)) and int(layer[1]) < self.frozen:
                weight.requires_grad_(False)

    def __getstate__(self) -> dict[str, Any]:
        # Asked for hidden states, `transformers` hooks in local functions, which cannot be pickled.
        twin = deepcopy(self.transformer, {id(weight): weight for weight in self.transformer.parameters()})
        for module in twin.modules():
            module._forward_hooks.clear()
            vars(module).pop("_output_capturing_hooks_installed", None)
        return vars(self) | {"_modules": self._modules | {"transformer": twin}}

    def inputs(self, text: str, window: Window) -> Inputs:
        starts = enumerate(window.offsets.tolist())
        found = {i: word_key(m[0]) for i, at in starts if at != NOWHERE and (m := _WORD.match(text, at))}
        # The opening piece counts as a word, so that a window inside one long word is not empty.
        pieces, words = np.array([0, *found]), ["", *found.values()]
        hashes = np.array(list(map(_hash, words)))
        arrays = {
            "pieces": pieces,
            "ends": np.append(pieces[1:], len(window.ids) - 1),
            "words": hashes,
            "tallies": self.tallies.look_up(hashes),
            "affixes": np.array([list(map(_hash, _affixes(word))) for word in words]) % _BUCKETS,
        }
        return Inputs(super().inputs(text, window).arrays | arrays, window.offsets[pieces])

    def as_if_new(self, inputs: Inputs, labels: Integers) -> Inputs:
        words = inputs.arrays["words"]
        own = (words[:, None] == words).astype(np.int64) @ (labels[:, None] == np.arange(self.outputs))
        return inputs._replace(arrays=inputs.arrays | {"tallies": inputs.arrays["tallies"] - own})

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        """While training, the head's logits and the classifier's are stacked, so that each learns alone."""
        encoded = self.transformer(
            input_ids=batch["input_ids"], attention_mask=batch["attention_mask"], output_hidden_states=True
        )
        states = _word_means(encoded.hidden_states[self.frozen], batch["pieces"], batch["ends"])
        head: Tensor = self.head(states, batch["affixes"], batch["tallies"], (batch["ends"] > 0).sum(1))
        classifier: Tensor = encoded.logits.take_along_dim(batch["pieces"][..., None], 1)
        return torch.stack([head, classifier]) if self.training else head + _CLASSIFIER_WEIGHT * classifier

    def save(self, folder: Path) -> None:
        super().save(folder)
        save_file(self.tallies._asdict(), folder / TALLIES_FILE)


def _word_means(states: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
    """The mean of each word's pieces, less that of the window: XLM-R's states share a large offset."""
    sums = nn.functional.pad(states.float().cumsum(1), (0, 0, 1, 0))

    def mean(start: Tensor, end: Tensor) -> Tensor:
        start, end = start[..., None], end[..., None]
        return (sums.take_along_dim(end, 1) - sums.take_along_dim(start, 1)) / (end - start).clamp(min=1)

    return mean(starts, ends) - mean(ends[:, :1], ends.amax(1, keepdim=True))


def _affixes(word: str) -> Sequence[str]:
    return [str(len(word)), *(f"<{word[:n]}" for n in (1, 2, 3)), *(f"{word[-n:]}>" for n in (1, 2, 3))]


class _Head(nn.Module):
    def __init__(self, encoder_width: int, tags: int) -> None:
        super().__init__()
        described = 2 * tags + 4
        self.states = nn.Linear(encoder_width, _WIDTH)
        self.affixes = nn.Embedding(_BUCKETS, _WIDTH)
        nn.init.normal_(self.affixes.weight, std=0.02)
        self.tallies = nn.Sequential(
            nn.Linear(described, 2 * _WIDTH), nn.ReLU(), nn.Linear(2 * _WIDTH, _WIDTH)
        )
        self.context = nn.LSTM(_WIDTH, _WIDTH, 2, batch_first=True, bidirectional=True, dropout=0.3)
        self.dropout = nn.Dropout(0.3)
        self.output = nn.Linear(3 * _WIDTH + described, tags)

    def forward(self, states: Tensor, affixes: Tensor, tallies: Tensor, lengths: Tensor) -> Tensor:
        described = _describe(tallies)
        # At full strength the states would drown the tallies.
        states = self.states(self.dropout(states)) / 10
        words = self.dropout(states + self.tallies(described) + self.affixes(affixes).mean(2))
        # Packed, so that a sentence's result does not depend on the others in its batch.
        packed = nn.utils.rnn.pack_padded_sequence(words, lengths.cpu(), True, enforce_sorted=False)
        with torch.autocast(words.device.type, enabled=False):
            context, _ = nn.utils.rnn.pad_packed_sequence(self.context(packed)[0], True)
        logits: Tensor = self.output(torch.cat([self.dropout(context), words, described], -1))
        return logits


def _describe(tallies: Tensor) -> Tensor:
    """Each tag's share and presence, then how common the word is and how many tags it has."""
    total, present = tallies.sum(-1, keepdim=True), tallies > 0
    kinds = present.sum(-1, keepdim=True)
    return torch.cat(
        [tallies / (total + 0.5), present, total.log1p() / 2, kinds / 2, kinds == 0, kinds == 1], -1
    )
