"""The tagger against a plain CRF: accuracy, training time and tagging speed, on one core.

python -m benchmarks.pos --yunshan DIR --release RELEASE
"""

import argparse
import tempfile
import time
from pathlib import Path

import pycrfsuite

from hvulao.corpus.loading import load_corpus
from hvulao.corpus.release import open_release, release_of_layers
from hvulao.evaluation.scoring import compare, evaluate
from hvulao.models.pos_features import word_key
from hvulao.training.folds import cross_validation
from hvulao.training.pos import train_pos


class PlainCrf:
    """CRFsuite on each word, its neighbours, its two bigrams, its affixes, its length and its kind."""

    def __init__(self, sentences):
        trainer = pycrfsuite.Trainer(params={"c1": 0.5, "c2": 0.05, "max_iterations": 100}, verbose=False)
        for sentence in sentences:
            trainer.append(self.features(sentence.tokens), sentence.pos_tags)
        self.tagger = pycrfsuite.Tagger()
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(f"{folder}/model")
            self.tagger.open(f"{folder}/model")

    @staticmethod
    def features(tokens):
        words = ["<s>", *map(word_key, tokens), "</s>"]
        return [
            ["bias", f"kind={word.isdigit()},{word.isascii()},{word[0].isalpha()}", f"length={len(word)}"]
            + [f"-1={before}", f"0={word}", f"1={after}", f"-1,0={before} {word}", f"0,1={word} {after}"]
            + [f"prefix{n}={word[:n]}" for n in (1, 2, 3, 4)]
            + [f"suffix{n}={word[-n:]}" for n in (1, 2, 3, 4)]
            for before, word, after in zip(words, words[1:], words[2:], strict=False)
        ]

    def tag(self, tokens):
        return self.tagger.tag(self.features(tokens))

    def tag_many(self, sentences):
        return list(map(self.tag, sentences))


def timed(function, *arguments):
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def measure(title, rounds):
    """Each held-out sentence is timed on the first pass over it, so no cache has met it."""
    rounds = list(rounds)
    held_out = [sentence for _, fold in rounds for sentence in fold]
    words, gold = [s.tokens for s in held_out], [s.pos_tags for s in held_out]
    size = sum(map(len, words))
    print(f"{title}: {len(words):,} sentences, {size:,} tokens")
    outputs = []
    for name, train in (("hvulao", train_pos), ("plain CRF", PlainCrf)):
        train(held_out[:20]).tag(words[0])  # Compiling is not timed.
        tags, training, tagging = [], 0.0, 0.0
        for sentences, fold in rounds:
            tagger, seconds = timed(train, sentences)
            training += seconds
            found, seconds = timed(tagger.tag_many, [s.tokens for s in fold])
            tags, tagging = tags + found, tagging + seconds
        _, singly = timed(list, map(tagger.tag, words))
        result = evaluate(words, words, gold_tags=gold, predicted_tags=tags)
        low, high = result.tag_interval
        print(
            f"  {name:10} accuracy {result.tag_accuracy:.4f} [{low:.4f}, {high:.4f}]  "
            f"training {training:.1f} s  tag_many {size / tagging:,.0f} tokens/s  "
            f"tag {singly / len(words) * 1e6:.0f} µs a sentence"
        )
        outputs.append(tags)
    gain = compare(words, words, words, gold_tags=gold, first_tags=outputs[0], second_tags=outputs[1])
    print(f"  difference {gain.difference:+.4f}, p = {gain.p_value:.3f}")


def tagged(release):
    return [s for split in load_corpus(release, tagset=None).splits.values() for s in split if s.pos_tags]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--yunshan", type=Path, help="the folder with train.txt and dev.txt")
    parser.add_argument("--release", type=Path, help="an HVULao release, for 10 folds of its test layer")
    arguments = parser.parse_args()
    if not (arguments.yunshan or arguments.release):
        parser.error("give --yunshan, --release or both")
    if folder := arguments.yunshan:
        train, dev = (tagged(release_of_layers(tagged=folder / name)) for name in ("train.txt", "dev.txt"))
        measure("Yunshan dev", [(train, dev)])
    if arguments.release:
        test = [s for s in load_corpus(open_release(arguments.release)).split("test") if s.pos_tags]
        measure("HVULao test layer, 10 folds", cross_validation(test, 10))


if __name__ == "__main__":
    main()
