"""The fine-tuning loop, on Accelerate.

Each step's batch, learning rate and dropout follow from the seed and the step's number alone, so a resumed
run ends exactly where an unbroken one would.
"""

import logging
import math
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator
from torch import Tensor, nn
from tqdm import tqdm

from hvulao.errors import DataError
from hvulao.models.neural_networks import PieceNetwork, padded
from hvulao.training.checkpoints import Progress, load_checkpoint, save_checkpoint
from hvulao.training.examples import IGNORED, Example, batches
from hvulao.training.settings import FineTuning
from hvulao.training.shortcuts import shortcuts

logger = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 300


class Learner:
    """A network with its optimiser, on this process's device."""

    def __init__(
        self,
        network: PieceNetwork,
        training: Sequence[Example],
        settings: FineTuning,
        accelerator: Accelerator,
    ) -> None:
        self.network, self.settings, self.accelerator = network, settings, accelerator
        self.steps_per_epoch = math.ceil(len(training) / settings.batch_size)
        self.steps = self.steps_per_epoch * settings.epochs
        # One divisor for all batches, so that a word in a short sentence weighs as much as one in a long one.
        self.labels_per_step = sum(int((e.labels != IGNORED).sum()) for e in training) / self.steps_per_epoch
        network.to(accelerator.device)
        encoder = set(network.transformer.base_model.parameters())
        groups: dict[tuple[float, float], list[nn.Parameter]] = {}
        for parameter in network.parameters():
            rate = settings.learning_rate * (1 if parameter in encoder else settings.head_boost)
            # As in the Trainer, biases and layer norms do not decay.
            groups.setdefault((rate, settings.weight_decay * (parameter.ndim > 1)), []).append(parameter)
        optimiser = torch.optim.AdamW(
            [
                {"params": group, "peak": rate, "weight_decay": decay}
                for (rate, decay), group in groups.items()
            ],
            fused=True,
        )
        self.prepared, self.optimiser = accelerator.prepare(network, optimiser)

    def step(self, batch: list[Example], number: int) -> None:
        warmup = math.ceil(self.settings.warmup * self.steps)
        share = number / warmup if number < warmup else (self.steps - number) / (self.steps - warmup)
        for group in self.optimiser.param_groups:
            group["lr"] = share * group["peak"]
        processes = self.accelerator.num_processes
        mine = batch[self.accelerator.process_index :: processes]
        self.network.train()
        # Every process has to take part in a step, even one with no share of a small batch.
        loss = self._loss(*self._outputs(self.prepared, mine or batch[:1])) * bool(mine)
        self.accelerator.backward(loss * processes / self.labels_per_step)
        self.accelerator.clip_grad_norm_(self.network.parameters(), 1.0)
        self.optimiser.step()
        self.optimiser.zero_grad()

    @torch.no_grad()
    def validate(self, validation: Sequence[Example]) -> dict[str, float]:
        self.network.eval()
        totals = torch.zeros(3, device=self.accelerator.device)
        mine = validation[self.accelerator.process_index :: self.accelerator.num_processes]
        for batch in batches(mine, self.settings.batch_size, np.random.default_rng(0)):
            logits, labels = self._outputs(self.network, batch)
            counted = labels != IGNORED
            wrong = counted & (logits.argmax(-1) != labels)
            totals += torch.stack([self._loss(logits, labels), wrong.sum(), counted.sum()])
        loss, errors, count = self.accelerator.reduce(totals, "sum").tolist()
        if not math.isfinite(loss):
            raise DataError("the loss is no longer a number; lower --learning-rate, and add --overwrite")
        return {"loss": loss / count, "error": errors / count}

    def _outputs(self, model: nn.Module, batch: list[Example]) -> tuple[Tensor, Tensor]:
        logits = model(self.network.collate([example.inputs for example in batch]))
        return logits, padded([example.labels for example in batch], IGNORED).to(logits.device)

    @staticmethod
    def _loss(logits: Tensor, labels: Tensor) -> Tensor:
        labels = labels.expand(logits.shape[:-1])
        return nn.functional.cross_entropy(logits.flatten(0, -2), labels.flatten(), reduction="sum")


def used_rows(training: Sequence[Example]) -> Tensor:
    return torch.from_numpy(np.unique(np.concatenate([e.inputs.arrays["input_ids"] for e in training])))


def fit(
    network: PieceNetwork,
    training: Sequence[Example],
    validation: Sequence[Example],
    settings: FineTuning,
    *,
    seed: int,
    accelerator: Accelerator,
    checkpoint: Path,
) -> Progress:
    """Train `network`, going on from `checkpoint` if it exists, and leave it as at its best epoch."""
    with shortcuts(network, used_rows(training), accelerator.device.type == "cpu"):
        learner = Learner(network, training, settings, accelerator)
        progress, best = Progress(), dict[str, Tensor]()
        if checkpoint.exists():
            progress, best = load_checkpoint(checkpoint, network, learner.optimiser)
            logger.info("resuming at step %d of %d", progress.step, learner.steps)
        saved_at = progress.seconds
        for epoch_ends in _steps(learner, training, validation, seed, progress):
            if epoch_ends and progress.best_epoch(settings.best_by) == len(progress.epochs):
                best = {name: tensor.to("cpu", copy=True) for name, tensor in network.state_dict().items()}
            due = progress.seconds - saved_at >= CHECKPOINT_SECONDS / (10 if epoch_ends else 1)
            if due or epoch_ends:
                with tqdm.external_write_mode():
                    logger.info("%s", _status(progress, learner))
            if due:
                saved_at = progress.seconds
                if accelerator.is_main_process:
                    save_checkpoint(checkpoint, progress, network, learner.optimiser, best)
        network.load_state_dict(best)
    accelerator.unwrap_model(learner.prepared, keep_fp32_wrapper=False)
    accelerator.free_memory()
    network.eval()
    return progress


def _steps(
    learner: Learner,
    training: Sequence[Example],
    validation: Sequence[Example],
    seed: int,
    progress: Progress,
) -> Iterator[bool]:
    """Take the steps that are left, keep `progress` current, and say after each whether it ended an epoch."""
    wall, cpu = time.monotonic() - progress.seconds, time.process_time() - progress.cpu_seconds
    rank = learner.accelerator.process_index
    hidden = True if rank else None  # None shows the bar only on a terminal.
    with tqdm(total=learner.steps, initial=progress.step, unit="step", leave=False, disable=hidden) as bar:
        while progress.step < learner.steps and not _out_of_patience(progress, learner.settings):
            epoch, done = divmod(progress.step, learner.steps_per_epoch)
            order = batches(training, learner.settings.batch_size, np.random.default_rng([seed, epoch]))
            for batch in order[done:]:
                torch.manual_seed(
                    int(np.random.SeedSequence([seed, progress.step, rank]).generate_state(1)[0])
                )
                learner.step(batch, progress.step)
                progress.step += 1
                bar.update()
                if batch is order[-1]:
                    progress.epochs.append(learner.validate(validation))
                progress.seconds, progress.cpu_seconds = time.monotonic() - wall, time.process_time() - cpu
                yield batch is order[-1]


def _out_of_patience(progress: Progress, settings: FineTuning) -> bool:
    return len(progress.epochs) - progress.best_epoch(settings.best_by) >= settings.patience


def _status(progress: Progress, learner: Learner) -> str:
    left = tqdm.format_interval(progress.seconds / progress.step * (learner.steps - progress.step))
    epoch, steps = divmod(progress.step, learner.steps_per_epoch)
    if steps:
        return f"step {progress.step} of {learner.steps}; {left} left"
    loss, error = progress.epochs[-1]["loss"], progress.epochs[-1]["error"]
    epochs = learner.settings.epochs
    return f"epoch {epoch} of {epochs}: validation loss {loss:.4f}, error {error:.4f}; {left} left"
