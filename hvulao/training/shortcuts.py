"""Stand-ins for parts of a transformer that do the same sums with less work, for the time of training."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from transformers.activations import GELUActivation


class UsedRows(nn.Module):
    """An embedding table of which only some rows learn. The corpus uses 2% of XLM-R's 250,002."""

    rows: Tensor
    slots: Tensor
    table: Tensor

    def __init__(self, table: Tensor, rows: Tensor, learning: bool = True) -> None:
        super().__init__()
        slots = torch.full((len(table),), -1)
        slots[rows] = torch.arange(len(rows))
        for name, buffer in (("rows", rows), ("slots", slots), ("table", table)):
            self.register_buffer(name, buffer, persistent=False)
        self.weight = nn.Parameter(table[rows], learning)

    def forward(self, ids: Tensor) -> Tensor:
        slots = self.slots[ids]
        learnt = nn.functional.embedding(slots.clamp(min=0), self.weight)
        return torch.where(slots[..., None] >= 0, learnt, self.table[ids])

    def whole(self) -> Tensor:
        return self.table.index_copy(0, self.rows, self.weight.detach())


class _Dropout(nn.Dropout):
    """On a CPU, PyTorch draws 64 random bits for each element. Here four elements share them."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training or not self.p:
            return input
        bits = torch.empty(-(-input.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[: input.numel()].view(input.shape)
        # 0 below the threshold and 1 from it on; comparisons that give booleans are not vectorised.
        threshold = round(self.p * 2**16) - 2**15
        mask = draws.clamp_(threshold - 1, threshold).sub_(threshold - 1).to(input.dtype)
        return (input * mask).mul_(1 / (1 - self.p))


class _Gelu(nn.Module):
    """On a CPU, GELU is quicker in fp32 than in bf16, the two conversions included."""

    def forward(self, input: Tensor) -> Tensor:
        return nn.functional.gelu(input.float()).to(input.dtype)


@contextmanager
def shortcuts(network: Any, rows: Tensor, on_cpu: bool) -> Iterator[None]:
    """Inside the block, only `rows` of the embeddings learn. After it, the network is whole again."""
    embeddings = network.transformer.get_input_embeddings()
    used = UsedRows(embeddings.weight.detach(), rows, embeddings.weight.requires_grad)
    originals = {}
    for name, module in list(network.named_modules()):
        if module is embeddings:
            network.set_submodule(name, used)
        elif on_cpu and isinstance(module, nn.Dropout):
            network.set_submodule(name, _Dropout(module.p))
        elif on_cpu and isinstance(module, GELUActivation):
            network.set_submodule(name, _Gelu())
        else:
            continue
        originals[name] = module
    yield
    embeddings.weight = nn.Parameter(used.whole())
    for name, module in originals.items():
        network.set_submodule(name, module)
