"""Timing whole processes, and making releases of any size to time them on."""

import os
import random
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from hvulao.corpus.loading import load_corpus
from hvulao.corpus.release import open_release
from tests.releases import Split, write_split

BIN = Path(sys.executable).parent

# An installed package has its bytecode, so an editable one must be allowed to keep it.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


class Timing(NamedTuple):
    seconds: float
    mebibytes: float


def time_process(command, repeats=3, statuses=(0,), **options):
    """The best wall time of `repeats` runs, and the peak memory."""
    # A child's peak counts the process that it was forked from, so a small one starts it.
    launcher = (
        "import os, subprocess, sys, time; start = time.perf_counter(); "
        "child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL); "
        "_, status, usage = os.wait4(child.pid, 0); "
        "print(time.perf_counter() - start, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status))"
    )
    timings = []
    for _ in range(repeats):
        arguments = [sys.executable, "-S", "-c", launcher, *map(str, command)]
        result = subprocess.run(arguments, capture_output=True, text=True, check=True, **options)
        seconds, mebibytes, status = map(float, result.stdout.split())
        if status not in statuses:
            raise RuntimeError(f"{command} exited with {status:.0f}: {result.stderr[-2000:]}")
        timings.append(Timing(seconds, mebibytes))
    return min(timings)


def full_release(source, folder, times=1):
    """Write `source` with all three layers, `times` over, and return the sentences of one copy.

    A sentence without tags gets each word's tag from the test split, or N. Each copy shuffles its sentences
    and, after the first, opens each with a number, so that copies are not duplicates. One tagged entry in a
    hundred is merged with the next, as in upstream's test split.
    """
    corpus = load_corpus(open_release(source))
    tagged = [s for sentences in corpus.splits.values() for s in sentences if s.pos_tags]
    tag_of = {word: tag for s in tagged for word, tag in zip(s.tokens, s.pos_tags, strict=True)}
    for name, sentences in corpus.splits.items():
        split = Split([], [], [])
        for copy in range(times):
            lead = [str(copy)] * (copy > 0)
            for number, sentence in enumerate(random.Random(copy).sample(sentences, len(sentences))):
                words = [*lead, *sentence.tokens]
                split.raw.append(" ".join([*lead, sentence.raw or sentence.text]))
                split.segmented.append(" ".join(words))
                entry = [{"word": word, "label": tag_of.get(word, "N")} for word in words]
                if number % 100 == 99:
                    split.tagged[-1] += entry
                else:
                    split.tagged.append(entry)
        write_split(folder / name, split)
    return [sentence for sentences in corpus.splits.values() for sentence in sentences]
