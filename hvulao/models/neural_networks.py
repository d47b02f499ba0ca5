"""The networks that label each subword piece, and each character."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from hvulao.models.neural_windows import NOWHERE, WINDOW, Integers, Window

WORD_LABELS = ("O", "B-WORD", "I-WORD")
OUTSIDE, BEGIN, INSIDE = range(3)
HEAD_FILE = "head.safetensors"
HEAD_WIDTH = 256

_BUCKETS = 2**14
_DEEPEST_PLACE = 15


class Inputs(NamedTuple):
    """One window, ready for a network."""

    arrays: dict[str, Integers]
    offsets: Integers
    """The character that each of the network's outputs is about, or `NOWHERE`."""

    @property
    def length(self) -> int:
        return len(self.arrays["input_ids"])


def padded(arrays: Sequence[Integers], value: int = 0) -> Tensor:
    rows = [torch.from_numpy(array) for array in arrays]
    return nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=value)


class PieceNetwork(nn.Module):
    """A plain `transformers` token classifier."""

    def __init__(self, transformer: Any) -> None:
        super().__init__()
        self.transformer = transformer
        self.head: nn.Module = nn.Identity()
        self.outputs: int = transformer.config.num_labels
        # RoBERTa's first two positions are reserved.
        self.window: int = min(WINDOW, getattr(transformer.config, "max_position_embeddings", 512) - 2)

    def inputs(self, text: str, window: Window) -> Inputs:
        return Inputs({"input_ids": window.ids, "attention_mask": np.ones_like(window.ids)}, window.offsets)

    def as_if_new(self, inputs: Inputs, labels: Integers) -> Inputs:
        """A training window's inputs, without whatever they owe to its own `labels`."""
        return inputs

    def collate(self, batch: Sequence[Inputs]) -> dict[str, Tensor]:
        padding = {"input_ids": self.transformer.config.pad_token_id}
        device = self.transformer.device
        return {
            name: padded([inputs.arrays[name] for inputs in batch], padding.get(name, 0)).to(device)
            for name in batch[0].arrays
        }

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        logits: Tensor = self.transformer(**batch).logits
        return logits

    def save(self, folder: Path) -> None:
        self.transformer.save_pretrained(folder)
        if weights := self.head.state_dict():
            save_file(weights, folder / HEAD_FILE)


class CharacterNetwork(PieceNetwork):
    """Convolutions over the characters, each of which also sees the encoder's view of its piece.

    The transformer's classifier has `HEAD_WIDTH` outputs, and serves as the projection into the head.
    """

    def __init__(self, transformer: Any) -> None:
        super().__init__(transformer)
        self.head, self.outputs = _Head(self.outputs), len(WORD_LABELS)

    def inputs(self, text: str, window: Window) -> Inputs:
        offsets = np.arange(window.seen.start, window.seen.stop)
        points = np.array([ord(text[offset]) for offset in window.seen])
        pieces = np.flatnonzero(window.offsets != NOWHERE)
        piece = pieces[(np.searchsorted(window.offsets[pieces], offsets, "right") - 1).clip(min=0)]
        arrays = {
            # 0 is left for padding.
            "characters": 1 + points % (_BUCKETS - 1),
            "pairs": (np.append(0, points[:-1]) * 131 + points) % _BUCKETS,
            "places": (offsets - window.offsets[piece]).clip(0, _DEEPEST_PLACE),
            "pieces": piece,
        }
        return Inputs(super().inputs(text, window).arrays | arrays, offsets)

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        states = super().forward({name: batch[name] for name in ("input_ids", "attention_mask")})
        spread = states.gather(1, batch["pieces"][..., None].expand(-1, -1, states.shape[-1]))
        logits: Tensor = self.head(spread, batch["characters"], batch["pairs"], batch["places"])
        return logits


class _Head(nn.Module):
    def __init__(self, width: int, depth: int = 3, reach: int = 2) -> None:
        super().__init__()
        self.tables = nn.ModuleList(nn.Embedding(n, width) for n in (_BUCKETS, _BUCKETS, _DEEPEST_PLACE + 1))
        for weight in self.tables.parameters():
            nn.init.normal_(weight, std=0.1)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(depth))
        self.convolutions = nn.ModuleList(
            nn.Conv1d(width, width, 2 * reach + 1, padding=reach) for _ in range(depth)
        )
        self.dropout = nn.Dropout(0.15)
        self.output = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, len(WORD_LABELS)))

    def forward(self, states: Tensor, characters: Tensor, pairs: Tensor, places: Tensor) -> Tensor:
        for table, ids in zip(self.tables, (characters, pairs, places), strict=True):
            states = states + table(ids)
        # Padding is zeroed, so that a line's result does not depend on the others in its batch.
        real = (characters > 0)[..., None].to(states.dtype)
        for norm, convolution in zip(self.norms, self.convolutions, strict=True):
            seen = self.dropout(norm(states) * real)
            states = states + convolution(seen.mT).mT.relu()
        logits: Tensor = self.output(self.dropout(states))
        return logits
