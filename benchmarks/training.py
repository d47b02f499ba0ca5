"""Fine-tuning speed: the `paper` recipe against the authors' settings in the `transformers` Trainer.

python -m benchmarks.training RELEASE [--base-model NAME] [--device cpu|cuda]

Each side has a process of its own. On a CPU it has one thread, and CPU time is what counts.
"""

import argparse
import multiprocessing
import os
import resource
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from hvulao.corpus.loading import load_corpus
from hvulao.corpus.locate import find_release
from hvulao.corpus.splits import validation_split
from hvulao.models.neural_files import open_transformer
from hvulao.models.neural_networks import OUTSIDE, WORD_LABELS, PieceNetwork
from hvulao.models.neural_windows import WINDOW
from hvulao.training.devices import attention_on, choose, start_accelerator
from hvulao.training.examples import batches, examples, word_labels
from hvulao.training.loop import Learner, used_rows
from hvulao.training.settings import XLM_R, FineTuning
from hvulao.training.shortcuts import shortcuts

BATCH = FineTuning().batch_size


def clock(device):
    if device == "cpu":
        return time.process_time()
    torch.cuda.synchronize()
    return time.perf_counter()


def prepare(options, attention):
    training, _ = validation_split(load_corpus(find_release(options.release)).split("train"))
    model, tokenizer = open_transformer(
        options.base_model, "check it", labels=WORD_LABELS, attention=attention
    )
    network = PieceNetwork(model)
    return network, examples(network, tokenizer, list(map(word_labels, training)))


def train_as_the_authors(network, pool, device, precision, callbacks=(), **settings):
    """With padding to 128, four batches of four, and the whole table in the optimiser."""

    def filled(array, value):
        return np.pad(array, (0, WINDOW - len(array)), constant_values=value).tolist()

    rows = [
        {
            "input_ids": filled(inputs.arrays["input_ids"], network.transformer.config.pad_token_id),
            "attention_mask": filled(inputs.arrays["attention_mask"], 0),
            "labels": filled(labels, OUTSIDE),
        }
        for inputs, labels in pool
    ]
    with tempfile.TemporaryDirectory() as folder:
        arguments = TrainingArguments(
            folder,
            per_device_train_batch_size=4,
            gradient_accumulation_steps=4,
            learning_rate=2e-5,
            weight_decay=0.02,
            # Below 1, this is a share of the steps.
            warmup_steps=0.1,
            fp16=precision == "fp16",
            bf16=precision == "bf16",
            use_cpu=device == "cpu",
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
            **settings,
        )
        trainer = Trainer(network.transformer, arguments, train_dataset=rows, callbacks=list(callbacks))
        trainer.remove_callback(PrinterCallback)
        trainer.train()
    trainer.accelerator.unwrap_model(network.transformer, keep_fp32_wrapper=False)


def authors(options, device, precision):
    """Seconds a step. Every step does the same work, so a few are enough."""
    steps, times = 2 if device == "cpu" else 200, []

    class Stopwatch(TrainerCallback):
        def on_step_end(self, *_, **__):
            times.append(clock(device))

    train_as_the_authors(*prepare(options, None), device, precision, [Stopwatch()], max_steps=steps + 1)
    return (times[-1] - times[0]) / steps


def ours(options, device, precision):
    """Seconds a step, over batches spread evenly through an epoch's lengths."""
    accelerator = start_accelerator(device, precision)
    network, pool = prepare(options, attention_on(device))
    epoch = sorted(batches(pool, BATCH, np.random.default_rng(0)), key=padded_size)
    steps = min(len(epoch), 12 if device == "cpu" else 200)
    sample = [epoch[int((i + 0.5) * len(epoch) / steps)] for i in range(steps)]
    with shortcuts(network, used_rows(pool), device == "cpu"):
        learner = Learner(network, pool, FineTuning(), accelerator)
        for _ in range(2):
            learner.step(sample[-1], 1)
        start = clock(device)
        for batch in sample:
            learner.step(batch, 1)
        seconds = (clock(device) - start) / steps
    # A sample misses the few longest batches, so its time is scaled up to the epoch's mean size.
    return seconds * max(1, np.mean(list(map(padded_size, epoch))) / np.mean(list(map(padded_size, sample))))


def padded_size(batch):
    return len(batch) * max(example.inputs.length for example in batch)


def measure(side, options, device, precision):
    torch.set_num_threads(1)
    return side(options, device, precision), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("release", type=Path)
    parser.add_argument("--base-model", default=XLM_R)
    parser.add_argument("--device", default="auto", choices=["auto", "cpu", "cuda"])
    options = parser.parse_args()
    # Given several cards, the Trainer would put a batch on each.
    os.environ["CUDA_VISIBLE_DEVICES"] = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
    device, best = choose(options.device)
    precisions = dict.fromkeys(["fp32", best] if device == "cpu" else [best])
    sides = [
        (authors, "fp32" if device == "cpu" else "fp16"),
        *((ours, precision) for precision in precisions),
    ]
    baseline = None
    for side, precision in sides:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            seconds, memory = pool.apply(measure, (side, options, device, precision))
        baseline = baseline or seconds
        print(
            f"{side.__name__:8} {device} {precision}: {BATCH / seconds:7.2f} sentences/s  "
            f"{baseline / seconds:5.1f}x  peak host memory {memory:.1f} GiB",
            flush=True,
        )


if __name__ == "__main__":
    main()
