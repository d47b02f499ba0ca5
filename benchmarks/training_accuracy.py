"""Whether the `paper` recipe's savings cost accuracy: it and the authors' settings, each trained to the end.

python -m benchmarks.training_accuracy RELEASE [--train-size N] [--epochs N] [--base-model NAME]

Both sides get the same sentences, labels, precision and decoding.
"""

import argparse
import tempfile
from pathlib import Path

import torch

from benchmarks.training import train_as_the_authors
from hvulao.corpus.loading import load_corpus
from hvulao.corpus.locate import find_release
from hvulao.evaluation.protocols import PAPER
from hvulao.evaluation.scoring import compare, evaluate
from hvulao.models.decoding import Decoder
from hvulao.models.neural import NeuralSegmenter, Predictor
from hvulao.models.neural_networks import PieceNetwork
from hvulao.training.devices import choose, training_on
from hvulao.training.examples import examples, word_labels
from hvulao.training.fine_tuning import Job, open_base_model, subword_segmenter
from hvulao.training.recipes import RECIPES
from hvulao.training.selection import Pool
from hvulao.training.settings import XLM_R, FineTuning

SEED = 42


def ours(data, settings):
    with training_on(*choose()) as accelerator, tempfile.TemporaryDirectory() as folder:
        return subword_segmenter(Job(data, settings, SEED, accelerator, Path(folder, "checkpoint"))).model


def authors(data, settings):
    device, precision = choose()
    torch.manual_seed(SEED)
    transformer, tokenizer = open_base_model(settings, device=device)
    network = PieceNetwork(transformer)
    pool = examples(network, tokenizer, list(map(word_labels, data.training)))
    train_as_the_authors(network, pool, device, precision, num_train_epochs=settings.epochs, seed=SEED)
    return NeuralSegmenter(Predictor(network.eval(), tokenizer), Decoder())


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("release", type=Path)
    parser.add_argument("--train-size", type=int, default=2000)
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--base-model", default=XLM_R)
    options = parser.parse_args()
    data = Pool(load_corpus(find_release(options.release)), RECIPES["paper"]).select(options.train_size)
    settings = FineTuning(options.base_model, options.epochs)
    gold, outputs = [sentence.tokens for sentence in data.test], []
    for side in (ours, authors):
        outputs.append(side(data, settings).segment_many(PAPER.inputs(data.test)))
        f1 = evaluate(gold, outputs[-1], protocol=PAPER.name).word_set.f1
        print(f"{side.__name__:8} word_set F1 {f1:.4f}", flush=True)
    print("ours less the authors':", compare(gold, *outputs, protocol=PAPER.name))


if __name__ == "__main__":
    main()
