"""Bootstrapping from a cold start, with the train split in the annotator's place.

    python -m benchmarks.annotation_simulation RELEASE [--figure F]

Everything goes through a real project: its queue, its saves and `retrain`. The first proposals come from the
rules of the script alone, never from the shipped weights, which have seen these sentences.
"""

import argparse
import random
import tempfile
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from hvulao.annotation import bootstrapping, intake, people, proposals, review, second_readings
from hvulao.annotation.labelling import Labelling, allowed_cuts, parse
from hvulao.annotation.project import open_or_create, sentence_row
from hvulao.corpus.loading import build_sentence, load_corpus
from hvulao.corpus.locate import find_release
from hvulao.corpus.splits import validation_split
from hvulao.evaluation.tables import text_table
from hvulao.models.loading import load_segmenter
from hvulao.training.linear import train_linear

ORDERS = {"random": "in-order", "least certain": "least-certain"}
STEP = 100


class Point(NamedTuple):
    held_out: float
    """Edits for each 100 held-out sentences, with the model that these reviews gave."""
    made: int
    """Edits made in the latest `STEP` sentences."""
    peer: int
    """Edits that LaoNLP's proposals would have needed on the same sentences."""
    words: int


def gold_labellings(sentences):
    gold = {}
    for sentence in sentences:
        if sentence.text == " ".join(sentence.text.split()):
            cuts = set(allowed_cuts(sentence.text))
            gold[sentence.text] = Labelling.of({start: None for start, _ in sentence.spans if start in cuts})
    return gold


def edits(segmenter, text, gold):
    return gold.edits_from(proposals.Proposer(segmenter, None, segmenter, {}).cut(text)).boundaries


def edits_per_100(segmenter, gold):
    return 100 * fmean(edits(segmenter, text, labelling) for text, labelling in gold.items())


def simulate(pool, held_out, peer, queue, seed, total):
    """A point for every `STEP` sentences."""
    with tempfile.TemporaryDirectory() as scratch, open_or_create(Path(scratch, "project")) as project:
        raw = Path(scratch, "raw.txt")
        raw.write_text("\n".join(random.Random(seed).sample(list(pool), len(pool))), encoding="utf-8")
        second_readings.set_double_share(project, 0)
        intake.add_raw(project, [raw])
        # One word teaches nothing but not to cut, which leaves the rules.
        train_linear([build_sentence("cold", ["ລາວ"])]).save(project.folder / proposals.SEGMENTER)
        proposals.pre_annotate(project, proposals.load_proposer(project))
        person = people.invite(project, "simulated")[0]._replace(queue=queue)
        made = by_peer = words = 0
        for reviewed in range(1, total + 1):
            number = review.next_review(project, person)
            with project.reading() as db:
                row = sentence_row(db, review.review_row(db, person, number)["sentence"])
            gold = pool[row["text"]]
            review.save_review(project, person, number, 0, gold)
            made += gold.edits_from(parse(row["proposed"])).boundaries
            by_peer += edits(peer, row["text"], gold)
            words += len(gold.starts)
            if reviewed % STEP == 0:
                bootstrapping.retrain(project)
                model = proposals.load_proposer(project).segmenter
                yield Point(edits_per_100(model, held_out), made, by_peer, words)
                made = by_peer = 0


def draw(target, curves, peer):
    from hvulao.stats.plotting import figure

    with figure([target], size=(4.6, 2.7)) as axes:
        for name, points in curves.items():
            reviewed = range(STEP, STEP * len(points) + 1, STEP)
            axes.plot(reviewed, [point.held_out for point in points], marker=".", label=f"{name} order")
        for level, style, label in ((peer, "-", "LaoNLP"), (peer / 2, ":", "half of LaoNLP")):
            axes.axhline(level, color="grey", linestyle=style, linewidth=1, label=label)
        axes.set(xlabel="sentences reviewed", ylabel="edits per 100 held-out sentences", ylim=(0, None))
        axes.legend(ncols=2, loc="lower center")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release")
    parser.add_argument("--sentences", type=int, default=1000)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--figure", type=Path)
    arguments = parser.parse_args()

    train = load_corpus(find_release(arguments.release)).split("train")
    pool, held_out = map(gold_labellings, validation_split(train, disjoint=True))
    peer = load_segmenter("laonlp")
    baseline = edits_per_100(peer, held_out)
    print(f"pool {len(pool):,}, held out {len(held_out):,}; LaoNLP needs {baseline:.0f} edits per 100")
    curves = {}
    rows = [["order", "reviewed", "words", "held-out edits", "range", "of LaoNLP", "edits made", "of LaoNLP"]]
    for name, queue in ORDERS.items():
        runs = [
            list(simulate(pool, held_out, peer, queue, seed, arguments.sentences))
            for seed in range(arguments.seeds)
        ]
        curves[name] = []
        for step, points in enumerate(zip(*runs, strict=True), 1):
            mean, spread = Point(*map(fmean, zip(*points, strict=True))), [point.held_out for point in points]
            curves[name].append(mean)
            cells = (
                f"{step * STEP:,} {mean.words:,.0f} {mean.held_out:.0f} {min(spread):.0f}–{max(spread):.0f}"
            )
            shares = f"{mean.held_out / baseline:.2f} {mean.made:,.0f} {mean.made / mean.peer:.2f}"
            rows.append([name, *cells.split(), *shares.split()])
    print(text_table(rows))
    if arguments.figure:
        draw(arguments.figure, curves, baseline)


if __name__ == "__main__":
    main()
