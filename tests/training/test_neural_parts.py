import numpy as np
import pytest
import torch
from torch import nn

from hvulao.errors import InputError
from hvulao.models.neural_networks import Inputs
from hvulao.training.devices import choose
from hvulao.training.examples import Example, batches
from hvulao.training.shortcuts import UsedRows, _Dropout


@pytest.mark.parametrize(
    ("gpu", "bf16", "asked", "expected"),
    [
        (True, True, "auto", ("cuda", "bf16")),
        (True, False, "auto", ("cuda", "fp16")),
        (True, True, "cpu", ("cpu", "bf16")),
        (False, True, "auto", ("cpu", "bf16")),
        (False, False, "auto", ("cpu", "fp32")),
    ],
)
def test_device_and_precision_follow_the_hardware(monkeypatch, gpu, bf16, asked, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpu)
    monkeypatch.setattr(
        torch.cuda, "is_bf16_supported", lambda including_emulation=True: bf16 or including_emulation
    )
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: bf16)
    assert choose(asked) == expected


@pytest.mark.parametrize(("asked", "remedy"), [(("cuda", "auto"), "--device cpu"), (("cpu", "fp16"), "fp32")])
def test_what_the_hardware_cannot_do_is_refused(monkeypatch, asked, remedy):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match=remedy):
        choose(*asked)


def test_training_the_used_rows_equals_training_the_whole_table():
    torch.manual_seed(0)
    whole = nn.Embedding(50, 4)
    used, ids = (
        UsedRows(whole.weight.detach().clone(), torch.tensor([3, 7, 20])),
        torch.tensor([[3, 20, 3, 7]]),
    )
    for table in (whole, used):
        optimiser = torch.optim.AdamW(table.parameters(), 0.1, weight_decay=0)
        for _ in range(3):
            optimiser.zero_grad()
            table(ids).square().sum().backward()
            optimiser.step()
    torch.testing.assert_close(used.whole(), whole.weight)
    torch.testing.assert_close(used(torch.arange(50)), whole.weight)


def test_the_quick_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    ones = torch.ones(333, 999)
    dropped = _Dropout(0.1)(ones)
    assert dropped.unique().tolist() == [0, pytest.approx(1 / 0.9)]
    for lane in range(4):
        assert (dropped.flatten()[lane::4] == 0).float().mean() == pytest.approx(0.1, abs=0.005)
    assert _Dropout(0.1).eval()(ones) is ones


def test_batches_hold_every_example_once_and_hardly_any_padding():
    lengths = np.random.default_rng(0).integers(5, 60, 2000)
    pool = [
        Example(Inputs({"input_ids": np.zeros(n)}, np.zeros(n)), number) for number, n in enumerate(lengths)
    ]
    first, second = (batches(pool, 16, np.random.default_rng(seed)) for seed in (1, 2))
    assert sorted(example.labels for batch in first for example in batch) == list(range(2000))
    assert sum(len(batch) * max(e.inputs.length for e in batch) for batch in first) < 1.02 * lengths.sum()
    assert {batch[0].labels for batch in first} != {batch[0].labels for batch in second}
